import { execFile } from 'node:child_process';
import { stat } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { promisify } from 'node:util';
import {
  chooseToolchain,
  TOOLCHAIN_FILES,
  type ToolName,
  type ToolWish,
  toolWishes,
} from '@countersign/core';
import { LRUCache } from 'lru-cache';
import type { Store } from '../git';
import { findProgram } from './find-program';
import { follow } from './mounts';
import { expandHome } from './paths';
import { managerFolder, namesIn, toolPath } from './toolchain-folders';

const VERSION = /(\d+)\.(\d+)(?:\.(\d+))?/;

interface Tool {
  readonly program: string;
  readonly askVersion: string;
  /** For each version manager: its folder, where it keeps one folder a version, and the way from that to the program. */
  readonly managed: readonly (readonly [manager: string, versions: string, programs?: string])[];
}

const TOOLS: Record<ToolName, Tool> = {
  node: {
    program: 'node',
    askVersion: '--version',
    managed: [
      ['.nvm', 'versions/node'],
      ['.local/share/fnm', 'node-versions', 'installation/bin'],
      ['.volta', 'tools/image/node'],
      ['.nodenv', 'versions'],
      ['.asdf', 'installs/nodejs'],
      ['.local/share/mise', 'installs/node'],
    ],
  },
  python: {
    program: 'python3',
    askVersion: '--version',
    managed: [
      ['.pyenv', 'versions'],
      ['.local/share/uv/python', '.'],
      ['.asdf', 'installs/python'],
      ['.local/share/mise', 'installs/python'],
    ],
  },
  ruby: {
    program: 'ruby',
    askVersion: '--version',
    managed: [
      ['.rbenv', 'versions'],
      ['.asdf', 'installs/ruby'],
      ['.local/share/mise', 'installs/ruby'],
    ],
  },
  go: {
    program: 'go',
    askVersion: 'version',
    managed: [
      ['.goenv', 'versions'],
      ['.asdf', 'installs/golang', 'go/bin'],
      ['.local/share/mise', 'installs/go'],
    ],
  },
};

/** What a tree's wishes for versions come to on this machine. */
export interface Toolchain {
  /** They go first on PATH. */
  readonly folders: readonly string[];
  /** What the machine lacks, with the next step. */
  readonly lack: string | null;
  /** False when it has only older versions. Where it has none at all, the checks may not need one. */
  readonly isUsable: boolean;
}

const wishesByTree = new LRUCache<string, ToolWish[]>({ max: 1000 });
const versions = new LRUCache<string, Promise<string | undefined>>({ max: 200, ttl: 60_000 });

export async function findToolchain(
  store: Store,
  tree: string,
  folder: string,
  hidden: readonly string[],
): Promise<Toolchain> {
  const key = `${tree} ${folder}`;
  const wishes = wishesByTree.get(key) ?? (await wishesIn(store, tree, folder));
  wishesByTree.set(key, wishes);
  const folders: string[] = [];
  const lacks: string[] = [];
  let isUsable = true;
  const path = wishes.length > 0 ? toolPath(hidden) : [];
  for (const wish of wishes) {
    const tool = TOOLS[wish.tool];
    const [usual] = path.filter((one) => findProgram(tool.program, one));
    const first = chooseToolchain(wish, await installedIn(usual === undefined ? [] : [usual], tool));
    const installed = first.lack === null ? null : await allInstalled(tool, path);
    const choice = installed ? chooseToolchain(wish, installed) : first;
    // uv fetches its own Python.
    const mayFetch = wish.tool === 'python' && findProgram('uv', path.join(':')) !== null;
    if (choice.folder !== null && choice.folder !== usual) folders.push(choice.folder);
    if (choice.lack !== null) lacks.push(choice.lack);
    isUsable &&= choice.folder !== null || mayFetch || installed?.length === 0;
  }
  return { folders, lack: lacks.join(' ') || null, isUsable };
}

async function wishesIn(store: Store, tree: string, folder: string): Promise<ToolWish[]> {
  const files: [string, string][] = [];
  for (let at: string | null = folder || '.'; at !== null; at = at === '.' ? null : posix.dirname(at)) {
    const names = await store.listDirectory(tree, at === '.' ? '' : at);
    for (const name of TOOLCHAIN_FILES.filter((one) => names.includes(one)))
      files.push([name, (await store.readFile(tree, posix.join(at, name)))?.content.toString() ?? '']);
  }
  return toolWishes(files);
}

/** Those on PATH in its order, then those of version managers, newest first, and last the Node that we run on. */
async function allInstalled(tool: Tool, path: readonly string[]): ReturnType<typeof installedIn> {
  return [
    ...(await installedIn(path, tool)),
    ...managedVersions(tool),
    ...(await installedIn([dirname(process.execPath)], tool)),
  ];
}

export function managedPrograms(): string[] {
  return Object.values(TOOLS).flatMap((tool) =>
    managedVersions(tool).map(({ folder }) => join(folder, tool.program)),
  );
}

function managedVersions({ managed, program }: Tool): { version: string; folder: string }[] {
  const found = managed.flatMap(([manager, below, programs = 'bin']) => {
    const parent = join(managerFolder(manager), below);
    return namesIn(parent).flatMap((name) => {
      const [version, folder] = [versionIn(name), join(parent, name, programs)];
      return version && findProgram(program, folder) ? { version, folder } : [];
    });
  });
  return found.sort((one, other) => other.version.localeCompare(one.version, 'en', { numeric: true }));
}

async function installedIn(
  folders: readonly string[],
  tool: Tool,
): Promise<{ version: string; folder: string }[]> {
  const found = [];
  for (const folder of folders) {
    const program = findProgram(tool.program, folder);
    const version = program && (await versionOf(program, tool));
    if (version) found.push({ version, folder });
  }
  return found;
}

async function versionOf(program: string, { askVersion }: Tool): Promise<string | undefined> {
  if (follow(program)?.real === process.execPath) return process.versions.node;
  const key = `${program} ${(await stat(program)).mtimeMs}`;
  // From the root, where no project tells a version manager's shim what to run.
  const options = { cwd: '/', env: { PATH: process.env['PATH'], HOME: expandHome('~/') }, timeout: 10_000 };
  const version =
    versions.get(key) ??
    promisify(execFile)(program, [askVersion], options).then(
      ({ stdout }) => versionIn(stdout),
      () => undefined,
    );
  if (!versions.has(key)) versions.set(key, version);
  return version;
}

function versionIn(text: string): string | undefined {
  const [, major, minor = '0', patch = '0'] = VERSION.exec(text) ?? [];
  return major && [major, minor, patch].map(Number).join('.');
}
