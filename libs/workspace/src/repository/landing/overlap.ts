import path from 'node:path';
import { parentFolders } from '@countersign/core';
import { statIfPresent } from '../../files/if-present';
import type { Git } from '../../git';
import { listFiles } from '../files';
import { isSubmodule, stagedPaths, type TreeChange, unstagedPaths } from './tree-changes';

/** The user's staged, unstaged, untracked and ignored files that the changes would overwrite. */
export async function findOverlap(git: Git, from: string, changes: readonly TreeChange[]): Promise<string[]> {
  const changed = new Set(changes.map((change) => change.path));
  const folders = new Set(changes.flatMap((change) => (change.after ? parentFolders(change.path) : [])));
  const dirty = [...(await unstagedPaths(git)), ...(await stagedPaths(git, from))].filter(
    (file) =>
      changed.has(file) || folders.has(file) || parentFolders(file).some((folder) => changed.has(folder)),
  );
  return [...new Set([...dirty, ...(await untrackedInTheWay(git, changes))])].sort();
}

/** The outermost thing on disk that is at `file`, or that is above it and no folder. */
export async function obstacleTo(
  root: string,
  file: string,
): Promise<{ path: string; isFolder: boolean } | null> {
  for (const candidate of [...parentFolders(file), file]) {
    const stats = await statIfPresent(path.join(root, candidate));
    if (!stats) return null;
    if (candidate === file || !stats.isDirectory()) return { path: candidate, isFolder: stats.isDirectory() };
  }
  return null;
}

/** Looks at the disk itself, because git overwrites ignored files without a word. */
async function untrackedInTheWay(git: Git, changes: readonly TreeChange[]): Promise<string[]> {
  const ignoresCase =
    (await git.text(['config', '--type=bool', '--default=false', 'core.ignoreCase'])) === 'true';
  const key = (file: string): string => (ignoresCase ? file.toLowerCase() : file);
  const tracked = new Set(changes.filter((change) => change.before).map((change) => key(change.path)));

  const found: string[][] = [];
  for (const { path: file, after } of changes) {
    const obstacle = after && (await obstacleTo(git.directory, file));
    if (!obstacle || (obstacle.isFolder && isSubmodule(after))) continue;
    found.push(obstacle.isFolder ? await listFiles(git.directory, file) : [obstacle.path]);
  }
  return found.flat().filter((file) => !tracked.has(key(file)));
}
