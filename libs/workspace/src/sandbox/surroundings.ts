import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { findProgram } from './find-program';
import { follow } from './mounts';
import { userHome } from './paths';
import { registrySettings } from './registries';
import type { Sandbox } from './sandbox';
import { managedPrograms } from './toolchain';
import { managerFolder, namesIn, TOOLCHAIN_VARIABLES, toolPath } from './toolchain-folders';

/** Scripts start these without the rules naming them. */
const TOOLCHAIN_PROGRAMS = [
  ...[
    'node',
    'npm',
    'pnpm',
    'yarn',
    'bun',
    'deno',
    'python',
    'python3',
    'uv',
    'poetry',
    'go',
    'cargo',
    'rustc',
  ],
  ...['ruby', 'java', 'mvn', 'gradle', 'dotnet', 'php', 'cc', 'c++', 'make', 'cmake'],
];

const paths = new LRUCache<string, string[]>({ max: 1, memoMethod: () => toolPath([]) });

/** All of the machine that decides what a setup script makes: equal values mean that it would make the same. */
export function surroundingsOf(sandbox: Sandbox | undefined, script: string): unknown {
  if (!sandbox) return null;
  const { network, hosts, readable } = sandbox.policy;
  return [
    [sandbox.backend?.name, sandbox.backend?.hasOverlays, network, hosts, readable],
    sandbox.with({ isSetup: true }).environment(),
    registrySettings(false).files,
    toolchainsStamp(),
    programsNamedIn(script).map(programStamp),
  ];
}

/** Changes when a toolchain is installed, replaced or chosen. It starts no process, since the gate asks at every look. */
export function toolchainsStamp(): string {
  const rustup = managerFolder('.rustup');
  const rust = namesIn(join(rustup, 'toolchains')).map((name) =>
    join(rustup, 'toolchains', name, 'bin/rustc'),
  );
  // A version manager's shim stays the same when the version behind it changes.
  const choices = [
    ...['.pyenv', '.rbenv', '.nodenv', '.goenv'].map((name) => join(managerFolder(name), 'version')),
    ...['.tool-versions', '.config/mise/config.toml'].map((name) => join(userHome(), name)),
    join(rustup, 'settings.toml'),
  ];
  return JSON.stringify([
    [process.platform, process.arch],
    TOOLCHAIN_PROGRAMS.map(programStamp),
    stampsOf([...managedPrograms(), ...rust]),
    choices.map(textOf),
    TOOLCHAIN_VARIABLES.map((name) => process.env[name]),
  ]);
}

/** The words of a script that are programs on PATH. */
export function programsNamedIn(script: string): string[] {
  const path = usersPath().join(':');
  const words = new Set(script.match(/(?<![\w./+-])\w[\w.+-]*(?![\w./+-])/g));
  return [...words].filter((word) => findProgram(word, path) !== null);
}

/** Of every program of that name on PATH, since a project's sandbox may drop the folder of the first. */
export function programStamp(name: string): string {
  return stampsOf(usersPath().map((folder) => join(folder, name))).join();
}

function usersPath(): string[] {
  const { PATH, COUNTERSIGN_USER_PATH } = process.env;
  return paths.memo(COUNTERSIGN_USER_PATH ?? PATH ?? '');
}

function stampsOf(files: readonly string[]): string[] {
  const stamps = files.filter(existsSync).flatMap((file) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() ? `${realpathSync.native(file)} ${stats.size} ${stats.mtimeMs}` : [];
  });
  return [...new Set(stamps)];
}

function textOf(file: string): string {
  return follow(file)?.isFolder === false ? readFileSync(file, 'utf8') : '';
}
