import { z } from 'zod';
import type { ProjectFiles, Toolchain } from './toolchain';

const dependencies = z.record(z.string(), z.unknown()).catch({});
const manifestSchema = z.object({
  packageManager: z.string().catch(''),
  scripts: z.record(z.string(), z.string().catch('')).catch({}),
  workspaces: z.unknown().optional(),
  dependencies,
  devDependencies: dependencies,
  optionalDependencies: dependencies,
  peerDependencies: dependencies,
});
type Manifest = z.output<typeof manifestSchema>;

const PACKAGE_MANAGERS = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
type PackageManager = keyof typeof PACKAGE_MANAGERS;

/** For each check, the scripts that may provide it, best first. */
const CHECK_SCRIPTS = {
  format: ['format:check', 'format-check', 'fmt:check', 'prettier:check'],
  lint: ['lint', 'lint:check'],
  typecheck: ['typecheck', 'type-check', 'check-types'],
  build: ['build'],
  test: ['test', 'test:ci', 'test:unit'],
};
const PLACEHOLDER = /no test specified/;
const REWRITES_FILES =
  /\s--(?:fix|write|apply|update-?[sS]napshots?)(?![\w-]|=false)|\b(?:prettier\b[^&|;]*\s-w|(?:jest|vitest)\b[^&|;]*\s-u)\b/;
const NEVER_ENDS = /\s--watch(?:All)?(?![\w-]|[= ]false)/;
const BUILD_OUTPUT = /\b(?:dist|build|out)\//;
/** These bundle an application, which its unit tests do not read. */
const BUNDLES_AN_APP = /\b(?:next|nuxt|nuxi|ng|astro|gatsby|vite|react-scripts|remix|react-router) build\b/;
/** With these, tests import the source, and a compiled copy of the tests would run twice. */
const SOURCE_RUNNERS = ['vitest', 'ts-jest', 'tsx', 'ts-node', '@swc/jest', 'babel-jest', '@babel/register'];
const SCRIPT_CALL = /\b(?:npm|pnpm|yarn|bun) (?:run(?:-script)? )?(?:-\S+ )*([\w:.-]+)/g;

export function detectNode({ names, contents }: ProjectFiles): Toolchain | undefined {
  const text = contents.get('package.json');
  if (text === undefined) return undefined;
  const manifest = readManifest(text);
  // The check then fails with npm's own account of the fault, and a session can repair the file.
  if (!manifest) return { name: 'node', setup: null, checks: { test: 'npm test' } };

  const manager = packageManagerOf(manifest, names);
  const checks: Record<string, string> = {};
  for (const [check, candidates] of Object.entries(CHECK_SCRIPTS)) {
    const script = candidates.find((name) => isCheck(manifest.scripts, name));
    // `bun test` is Bun's own runner, whatever the script says.
    if (script)
      checks[check] = script === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${script}`;
  }
  return {
    name: 'node',
    setup: needsInstall(manifest, names) ? install(manager, manifest, names) : null,
    checks,
    afterBuild: 'build' in checks ? checksAfterBuild(manifest, names) : [],
  };
}

function checksAfterBuild(manifest: Manifest, names: readonly string[]): string[] {
  const { scripts } = manifest;
  const runBy = (name: string): string => commandsRunBy(scripts, name).join('\n');
  const buildsItself = (name: string): boolean => runBy(name).includes(scripts['build'] ?? '');
  // A package's neighbours import what it has built, and its types too.
  if (isMonorepo(manifest, names)) return ['lint', 'typecheck', 'test'].filter((name) => !buildsItself(name));
  const readsSource =
    BUNDLES_AN_APP.test(runBy('build')) || SOURCE_RUNNERS.some((name) => name in manifest.devDependencies);
  return !buildsItself('test') && (BUILD_OUTPUT.test(runBy('test')) || !readsSource) ? ['test'] : [];
}

function isMonorepo(manifest: Manifest, names: readonly string[]): boolean {
  return manifest.workspaces !== undefined || names.includes('pnpm-workspace.yaml');
}

function readManifest(text: string): Manifest | undefined {
  try {
    return manifestSchema.parse(JSON.parse(text.replace(/^\uFEFF/, '')));
  } catch {
    return undefined;
  }
}

function packageManagerOf(manifest: Manifest, names: readonly string[]): PackageManager {
  const managers = ['pnpm', 'yarn', 'npm', 'bun'] as const;
  return (
    managers.find((manager) => manifest.packageManager.startsWith(`${manager}@`)) ??
    managers.find((manager) => hasLockfile(manager, names)) ??
    (names.includes('pnpm-workspace.yaml') ? 'pnpm' : 'npm')
  );
}

function hasLockfile(manager: PackageManager, names: readonly string[]): boolean {
  return PACKAGE_MANAGERS[manager].some((lockfile) => names.includes(lockfile));
}

function needsInstall(manifest: Manifest, names: readonly string[]): boolean {
  const lists = [
    manifest.dependencies,
    manifest.devDependencies,
    manifest.optionalDependencies,
    manifest.peerDependencies,
  ];
  const hasScript = ['preinstall', 'install', 'postinstall', 'prepare'].some(
    (name) => name in manifest.scripts,
  );
  return hasScript || isMonorepo(manifest, names) || lists.some((list) => Object.keys(list).length > 0);
}

/** Setup must not write a lockfile, which would turn up in every session's diff. */
function install(manager: PackageManager, manifest: Manifest, names: readonly string[]): string {
  const isLocked = hasLockfile(manager, names);
  if (manager === 'npm') return isLocked ? 'npm ci' : 'npm install --no-package-lock';
  if (manager === 'pnpm') return isLocked ? 'pnpm install --frozen-lockfile' : 'pnpm install --no-lockfile';
  if (manager === 'bun') return isLocked ? 'bun install --frozen-lockfile' : 'bun install --no-save';
  const isModernYarn = names.includes('.yarnrc.yml') || /^yarn@(?!1\.)/.test(manifest.packageManager);
  if (isModernYarn) return 'yarn install --immutable';
  return isLocked ? 'yarn install --frozen-lockfile' : 'yarn install --no-lockfile';
}

function isCheck(scripts: Manifest['scripts'], name: string): boolean {
  const script = scripts[name]?.trim();
  if (!script || PLACEHOLDER.test(script)) return false;
  return !commandsRunBy(scripts, name).some(
    (command) => REWRITES_FILES.test(command) || NEVER_ENDS.test(command),
  );
}

/** A script, its pre and post scripts, and those that they call. */
function commandsRunBy(scripts: Manifest['scripts'], name: string): string[] {
  const commands: string[] = [];
  const reached = new Set([name]);
  for (const current of reached) {
    const command = Object.hasOwn(scripts, current) ? scripts[current] : undefined;
    if (command === undefined) continue;
    commands.push(command);
    reached.add(`pre${current}`).add(`post${current}`);
    for (const [, called = ''] of command.matchAll(SCRIPT_CALL)) reached.add(called);
  }
  return commands;
}
