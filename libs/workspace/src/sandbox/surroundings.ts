import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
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
  const path = toolPath([]);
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
    TOOLCHAIN_PROGRAMS.map((name) => stampsOf(path.map((folder) => join(folder, name)))),
    stampsOf([...managedPrograms(), ...rust]),
    choices.map(textOf),
    TOOLCHAIN_VARIABLES.map((name) => process.env[name]),
  ]);
}

/** The words of a script that are programs on PATH. */
export function programsNamedIn(script: string): string[] {
  const path = toolPath([]).join(':');
  const words = new Set(script.match(/(?<![\w./+-])\w[\w.+-]*(?![\w./+-])/g));
  return [...words].filter((word) => findProgram(word, path) !== null);
}

/** Of every program of that name on PATH, since a project's sandbox may drop the folder of the first. */
export function programStamp(name: string): string {
  return stampsOf(toolPath([]).map((folder) => join(folder, name))).join();
}

function stampsOf(files: readonly string[]): string[] {
  const stamps = files.filter(existsSync).flatMap((file) => {
    const found = follow(file);
    const stats = found && statSync(found.real, { throwIfNoEntry: false });
    return stats?.isFile() ? `${found?.real ?? ''} ${stats.size} ${stats.mtimeMs}` : [];
  });
  return [...new Set(stamps)];
}

function textOf(file: string): string {
  return follow(file)?.isFolder === false ? readFileSync(file, 'utf8') : '';
}
