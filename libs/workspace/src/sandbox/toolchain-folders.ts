import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { commandEnvironment } from '../commands/environment';
import { findProgram } from './find-program';
import { follow } from './mounts';
import { isWithin, userHome } from './paths';
import { SYSTEM_FOLDERS } from './system-folders';

/** They hold programs and no credentials. Each can be moved by the variable beside it. */
const MANAGERS: Readonly<Record<string, string | null>> = {
  '.nvm': 'NVM_DIR',
  '.volta': 'VOLTA_HOME',
  '.local/share/fnm': 'FNM_DIR',
  '.nodenv': 'NODENV_ROOT',
  '.pyenv': 'PYENV_ROOT',
  '.local/share/uv/python': 'UV_PYTHON_INSTALL_DIR',
  '.rustup': 'RUSTUP_HOME',
  '.rbenv': 'RBENV_ROOT',
  '.goenv': 'GOENV_ROOT',
  '.sdkman': 'SDKMAN_DIR',
  '.asdf': 'ASDF_DATA_DIR',
  '.local/share/mise': 'MISE_DATA_DIR',
  '.dotnet': 'DOTNET_ROOT',
  '.linuxbrew': 'HOMEBREW_PREFIX',
  '.tool-versions': null,
  '.config/mise/config.toml': null,
};

/** Variables that name a toolchain's folder. */
export const TOOLCHAIN_VARIABLES = [
  ...Object.values(MANAGERS).flatMap((name) => name ?? []),
  ...['ASDF_DIR', 'JAVA_HOME', 'GOROOT', 'CONDA_PREFIX', 'ANDROID_HOME', 'ANDROID_SDK_ROOT', 'DEVELOPER_DIR'],
  ...['PLAYWRIGHT_BROWSERS_PATH', 'CHROME_BIN'],
];

const PROGRAM_FOLDERS = new Set(['bin', 'sbin', 'condabin']);
const LIBRARY_FOLDERS = ['lib', 'libexec'];
/** A folder with one of these holds one installation, and nothing of the user's. */
const SIGNS_OF_AN_INSTALLATION = [
  'include',
  'conda-meta',
  'pyvenv.cfg',
  'VERSION',
  'release',
  'LICENSE',
  'NOTICE',
];
/** Their links stay within the system, and there are thousands. */
export const DISTRIBUTION_FOLDERS = new Set(['/usr/bin', '/usr/sbin', '/bin', '/sbin']);

const byFolder = new LRUCache<string, string[]>({ max: 500, ttl: 10_000, memoMethod: neededBy });

export function managerFolder(name: string): string {
  return process.env[MANAGERS[name] ?? ''] ?? join(userHome(), name);
}

/** None when the folder is missing or cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder) : [];
  } catch {
    return [];
  }
}

/** The user's PATH, less what leads into a checkout or into the virtualenv that was active in their shell. */
export function toolPath(hidden: readonly string[]): string[] {
  const folders = (commandEnvironment()['PATH'] ?? '/usr/bin:/bin').split(delimiter);
  const isForeign = outsideOf([...hidden, process.env['VIRTUAL_ENV'] ?? '']);
  return [...new Set(folders)].filter((folder) => isAbsolute(folder) && isForeign(folder));
}

/** All that the programs on a PATH need in order to run. */
export function toolchainFolders(path: readonly string[], hidden: readonly string[]): string[] {
  const named = TOOLCHAIN_VARIABLES.flatMap((name) => process.env[name] ?? []).filter(isAbsolute);
  const managers = Object.keys(MANAGERS).map(managerFolder);
  const found = [...managers, ...named, ...path.flatMap((folder) => byFolder.memo(folder))];
  return [...new Set(found)].filter((one) => !isShared(one)).filter(outsideOf(hidden));
}

/** What a command line needs to read: its program with all that is installed beside it, and the files that it names. */
export function programFiles([program = '', ...args]: readonly string[]): string[] {
  const file = program.startsWith('.') ? null : findProgram(program, commandEnvironment()['PATH']);
  const scripts = args.filter((word) => isAbsolute(word) && follow(word)?.isFolder === false);
  return [...(file ? [file] : []), ...scripts].flatMap((one) => [one, ...installationOf(one)]);
}

function outsideOf(hidden: readonly string[]): (path: string) => boolean {
  const folders = hidden.flatMap((folder) => (isAbsolute(folder) ? (follow(folder)?.real ?? []) : []));
  return (path) => {
    const real = follow(path)?.real ?? path;
    return !folders.some((folder) => isWithin(real, folder) && !isShared(folder));
  };
}

function neededBy(folder: string): string[] {
  const found = follow(folder);
  if (!found?.isFolder) return [];
  if (DISTRIBUTION_FOLDERS.has(found.real)) return [folder];
  const linked = linksIn(folder).flatMap((link) => {
    const installation = installationOf(link);
    return installation.length > 0 || !isInSystem(follow(link)?.real ?? '/usr')
      ? [link, ...installation]
      : [];
  });
  return [folder, ...prefixOf(found.real), ...linked];
}

function linksIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    const links = entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(folder, name));
    return links.filter((link) => follow(link)?.isFolder === false);
  } catch {
    return [];
  }
}

function installationOf(file: string): string[] {
  const real = follow(file)?.real;
  if (real === undefined || isInSystem(real)) return [];
  const [packages] = /^.*?\/node_modules(?=\/)/.exec(real) ?? [];
  return packages === undefined ? prefixOf(dirname(real)) : [packages];
}

/** The folder above `bin`, where that is an installation. Where it is also something else, only its libraries. */
function prefixOf(folder: string): string[] {
  if (!PROGRAM_FOLDERS.has(basename(folder)) || isInSystem(folder)) return [];
  const prefix = dirname(folder);
  const present = (names: readonly string[]): string[] =>
    names.map((name) => join(prefix, name)).filter((path) => existsSync(path));
  if (isShared(prefix)) return [folder, ...present(LIBRARY_FOLDERS)];
  if (present(SIGNS_OF_AN_INSTALLATION).length > 0 && present(['.git']).length === 0) return [prefix];
  return present(LIBRARY_FOLDERS).length > 0 ? [folder, ...present([...LIBRARY_FOLDERS, 'share'])] : [];
}

/** Whether a folder holds more than programs. */
function isShared(folder: string): boolean {
  return [join(userHome(), '.local'), tmpdir()].some((shared) => isWithin(shared, folder));
}

function isInSystem(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));
}
