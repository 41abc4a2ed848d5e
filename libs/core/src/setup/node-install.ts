import { z } from 'zod';
import type { InstallStep, Manifests } from './install-step';

const INSTALL =
  /^((?:\w+=\S+ )*)(npm (?:ci|install|i)|pnpm (?:install|i)|yarn(?: install)?|bun install)((?: --[\w-]+(?:=\S+)?)*)$/;
const LIFECYCLE = [
  'preinstall',
  'install',
  'postinstall',
  'prepublish',
  'preprepare',
  'prepare',
  'postprepare',
];
const LOCAL_PACKAGE = /"(?:file:|link:|portal:|\.\.?\/)/;
/** Such a package is copied from the source, where others are linked to it. */
const COPIES_PACKAGES = /"injected"|inject-?workspace-?packages|install-links/i;
const PACKAGE_NAME = /^[@\w][\w@/.-]*$/;

const manifestSchema = z.object({
  scripts: z.record(z.string(), z.unknown()).catch({}),
  bin: z.unknown().optional(),
  workspaces: z.unknown().optional(),
  packageManager: z.string().catch(''),
  dependencies: z.unknown().optional(),
  devDependencies: z.unknown().optional(),
  optionalDependencies: z.unknown().optional(),
});
type Manifest = z.output<typeof manifestSchema>;

/** npm, pnpm, Yarn and Bun. The install runs on manifests without scripts, so the project's own are left to do. */
export function nodeInstall(step: string, manifests: Manifests): InstallStep | null {
  const [, variables = '', command, flags = ''] = INSTALL.exec(step) ?? [];
  if (command === undefined || /--(?:global|prefix|dir|cwd)\b/.test(flags)) return null;
  const [manager] = command.split(' ');
  const packages = packagesIn(manifests);
  const own = packages.get('package.json');
  if (!own || COPIES_PACKAGES.test([step, ...manifests.values()].join('\n'))) return null;

  const hasLocal = (one: Manifest): boolean =>
    LOCAL_PACKAGE.test(JSON.stringify([one.dependencies, one.devDependencies, one.optionalDependencies]));
  const hasWorkspaces =
    [...packages].some(([path, { workspaces }]) => isAtOrAbove(path) && workspaces !== undefined) ||
    [...manifests.keys()].some((path) => isAtOrAbove(path) && path.endsWith('pnpm-workspace.yaml'));
  const involved = hasWorkspaces || hasLocal(own) ? [...packages.values()] : [own];
  if (manager !== 'npm' && involved.some(hasLocal)) return null;

  const needsSource =
    manifests.has('binding.gyp') ||
    involved.some(
      (one) => LIFECYCLE.some((name) => name in one.scripts) || (one !== own && one.bin !== undefined),
    );
  const again = (scripted: readonly string[]): string | null => {
    const names = flags.includes('--ignore-scripts')
      ? ''
      : scripted.filter((name) => PACKAGE_NAME.test(name)).join(' ');
    if (!needsSource && names === '') return null;
    if (manager === 'yarn' && manifests.has('.yarnrc.yml')) return `${step} && ${variables}yarn rebuild`;
    if (manager === 'yarn' || manager === 'bun') return `${step} --force`;
    // `npm ci` would begin by deleting what is installed.
    const scripts =
      manager === 'npm'
        ? `${variables}npm install --no-save --no-audit --no-fund --prefer-offline${flags}`
        : step;
    const rebuild = `${variables}${manager === 'npm' ? 'npm' : 'pnpm --recursive'} rebuild ${names}`;
    return [...(names ? [rebuild] : []), ...(needsSource ? [scripts] : [])].join(' && ');
  };
  return { install: step, again };
}

function isAtOrAbove(path: string): boolean {
  return !path.replace(/^(?:\.\.\/)+/, '').includes('/');
}

function packagesIn(manifests: Manifests): Map<string, Manifest> {
  const packages = new Map<string, Manifest>();
  for (const [path, text] of manifests) {
    try {
      if (/(?:^|\/)package\.json$/.test(path)) packages.set(path, manifestSchema.parse(JSON.parse(text)));
    } catch {
      // If the package manager needs that one, it says what is wrong with it.
    }
  }
  return packages;
}
