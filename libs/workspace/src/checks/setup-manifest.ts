import { type BigIntStats, lstatSync, readlinkSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';

/** What setup and copy made in a checkout: each path with a fingerprint that any write changes. */
export type SetupManifest = ReadonlyMap<string, string>;

/** The paths of a tree. Submodules count as folders. */
export interface TrackedPaths {
  readonly files: ReadonlySet<string>;
  readonly folders: ReadonlySet<string>;
}

/** Tools rewrite these as they run and rebuild them when they are gone, so losing one needs no new setup. */
const TOOL_CACHE = /(^|\/)(__pycache__|node_modules\/\.(cache|vite|vite-temp|vitest|tmp))(\/|$)/;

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

/** Deletes all that is neither tracked nor just as setup left it. False when that cost something setup made. */
export async function sweep(root: string, tracked: TrackedPaths, manifest: SetupManifest): Promise<boolean> {
  const intact = new Set<string>();
  await walkUntracked(Buffer.from(root), '', tracked, ({ path, fingerprint }) => {
    if (manifest.get(path) !== fingerprint) return 'delete';
    intact.add(path);
    return 'keep';
  });
  for (const path of manifest.keys()) {
    if (!intact.has(path) && !tracked.folders.has(path) && !TOOL_CACHE.test(path)) return false;
  }
  return true;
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
  // The change time cannot be set back. But pnpm and uv link files from a shared store, where any install moves it.
  const changedAt = stats.nlink > 1n ? 'shared' : stats.ctimeNs;
  return `${stats.mode} ${stats.ino} ${stats.size} ${stats.mtimeNs} ${changedAt}`;
}
