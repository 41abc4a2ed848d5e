import { hash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { follow } from './mounts';
import { userHome } from './paths';
import { registrySettings } from './registries';
import type { Sandbox } from './sandbox';
import { managedPrograms } from './toolchain';
import {
  DISTRIBUTION_FOLDERS,
  managerFolder,
  namesIn,
  TOOLCHAIN_VARIABLES,
  toolPath,
} from './toolchain-folders';

/** A workspace is set up again for these, and not for any other program. */
const TOOLCHAIN_PROGRAMS = [
  ...['node', 'npm', 'pnpm', 'yarn', 'bun', 'deno', 'python', 'python3', 'uv', 'poetry', 'go', 'cargo'],
  ...['rustc', 'ruby', 'java', 'mvn', 'gradle', 'dotnet', 'php', 'cc', 'c++', 'make', 'cmake'],
];
/** What installs a package or a library rewrites one of these. */
const PACKAGE_RECORDS = [
  ...['/etc/ld.so.cache', '/var/lib/dpkg/status', '/lib/apk/db/installed', '/var/lib/pacman/local'],
  ...['/var/lib/rpm/Packages', '/var/lib/rpm/rpmdb.sqlite', '/opt/homebrew/opt', '/usr/local/opt'],
  '/System/Library/CoreServices/SystemVersion.plist',
];

const paths = new LRUCache<string, string[]>({ max: 1, memoMethod: () => toolPath([]) });
/** The gate asks at every look, and a PATH may lead to thousands. */
const installed = new LRUCache<string, string>({ max: 1, ttl: 1000, memoMethod: listInstalled });

/** All of the machine that decides what a setup script makes: equal values mean that it would make the same. */
export function surroundingsOf(sandbox: Sandbox | undefined): unknown {
  if (!sandbox) return null;
  const { network, hosts, readable } = sandbox.policy;
  return [
    [sandbox.backend?.name, sandbox.backend?.hasOverlays, network, hosts, readable],
    sandbox.with({ isSetup: true }).environment(),
    registrySettings(false).files,
    toolchainsStamp(),
    programsStamp(),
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
    stampsOf(toolchainPrograms()),
    stampsOf([...managedPrograms(), ...rust]),
    choices.map(textOf),
    TOOLCHAIN_VARIABLES.map((name) => process.env[name]),
  ]);
}

/** Changes, within a second, when any program on PATH, package of the system or library beside them does. */
export function programsStamp(): string {
  return installed.memo(usersPath().join(':'));
}

function listInstalled(): string {
  const places = usersPath().flatMap((folder) => {
    const libraries = join(dirname(folder), 'lib');
    const pythons = namesIn(libraries).filter((name) => name.startsWith('python'));
    return [
      // A distribution's own programs change only with its records.
      ...(DISTRIBUTION_FOLDERS.has(folder) ? [folder] : namesIn(folder).map((name) => join(folder, name))),
      ...pythons.flatMap((name) => ['site', 'dist'].map((kind) => join(libraries, name, `${kind}-packages`))),
    ];
  });
  const stamps = [...PACKAGE_RECORDS, ...places].filter(existsSync).map((place) => {
    const stats = statSync(place, { throwIfNoEntry: false });
    return `${place} ${stats?.size ?? 0} ${stats?.mtimeMs ?? 0}`;
  });
  return hash('sha256', stamps.join('\n'));
}

/** In every folder of PATH, since a project's sandbox may drop the first. */
function toolchainPrograms(): string[] {
  const folders = [
    ...new Set(
      usersPath()
        .filter(existsSync)
        .map((folder) => realpathSync.native(folder)),
    ),
  ];
  return folders.flatMap((folder) => TOOLCHAIN_PROGRAMS.map((name) => `${folder}/${name}`));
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
