import { type BigIntStats, lstatSync, readlinkSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { posix } from 'node:path';
import type { TreeFile } from '../git';
import { hasContent } from '../git/trees';

/** What setup and copy made in a checkout: each path with a fingerprint that any write changes. */
export type SetupManifest = ReadonlyMap<string, string>;

/** The paths of a tree. Submodules count as folders. */
export interface TrackedPaths {
  readonly files: ReadonlySet<string>;
  readonly folders: ReadonlySet<string>;
}

interface Entry {
  readonly path: string;
  readonly fingerprint: string;
}

export async function recordManifest(root: string, tracked: TrackedPaths): Promise<SetupManifest> {
  const manifest = new Map<string, string>();
  await walkUntracked(Buffer.from(root), '', tracked, ({ path, fingerprint }) => {
    manifest.set(path, fingerprint);
    return 'keep';
  });
  return manifest;
}

/** Deletes all that is neither tracked nor just as setup left it. Returns what that cost of setup's. */
export async function sweep(root: string, tracked: TrackedPaths, manifest: SetupManifest): Promise<string[]> {
  const intact = new Set<string>();
  await walkUntracked(Buffer.from(root), '', tracked, ({ path, fingerprint }) => {
    if (manifest.get(path) !== fingerprint) return 'delete';
    intact.add(path);
    return 'keep';
  });
  return topmost([...manifest.keys()].filter((path) => !intact.has(path)));
}

/** Those that lie below none of the others. */
export function topmost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  return paths.filter((path) => !isAtOrBelowAny(posix.dirname(path), all));
}

export function isAtOrBelowAny(path: string, others: ReadonlySet<string>): boolean {
  return path !== '.' && (others.has(path) || isAtOrBelowAny(posix.dirname(path), others));
}

export function trackedPaths(files: readonly TreeFile[]): TrackedPaths {
  const folders = new Set<string>();
  for (const file of files) {
    let folder = hasContent(file) ? posix.dirname(file.path) : file.path;
    for (; folder !== '.' && !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return { files: new Set(files.filter(hasContent).map((file) => file.path)), folders };
}

async function walkUntracked(
  folder: Buffer,
  prefix: string,
  tracked: TrackedPaths,
  decide: (entry: Entry) => 'keep' | 'delete',
): Promise<void> {
  for (const name of await readdir(folder, { encoding: 'buffer' })) {
    const path = prefix + name.toString();
    if (path === '.git' || tracked.files.has(path)) continue;
    // In bytes, because a name need not be valid UTF-8.
    const location = Buffer.concat([folder, Buffer.from('/'), name]);
    // Several times faster than the thread pool over a node_modules; each folder still yields.
    const stats = lstatSync(location, { bigint: true });
    const isTracked = stats.isDirectory() && tracked.folders.has(path);
    if (!isTracked && decide({ path, fingerprint: fingerprintOf(location, stats) }) === 'delete') {
      await rm(location, { recursive: true, force: true });
    } else if (stats.isDirectory()) {
      await walkUntracked(location, `${path}/`, tracked, decide);
    }
  }
}

function fingerprintOf(location: Buffer, stats: BigIntStats): string {
  if (stats.isDirectory()) return `${stats.mode}`;
  if (stats.isSymbolicLink()) return `-> ${readlinkSync(location)}`;
  // The change time cannot be set back.
  return `${stats.mode} ${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.ctimeNs}`;
}
