import { createHash } from 'node:crypto';
import { constants, createReadStream, type Stats } from 'node:fs';
import { copyFile, mkdir, readdir, realpath, rm, stat } from 'node:fs/promises';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import { hasCode, statIfPresent } from '../files/if-present';

/** What a path leads to. Null when it is absent, a dangling link or below a file. */
export function statOfTarget(path: string): Promise<Stats | null> {
  return stat(path).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP')) return null;
    throw error;
  });
}

/** `path` relative to `root`, or null when it lies outside. */
export function pathInside(root: string, path: string): string | null {
  const inner = relative(root, path);
  return inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? null : inner;
}

/** The regular files at or below `path`, sorted. Links are followed, so a copy never leads back to its source. */
export async function listFiles(
  root: string,
  path: string,
  ancestors: readonly string[] = [],
): Promise<string[]> {
  const stats = await statOfTarget(join(root, path));
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  const folder = await realpath(join(root, path));
  if (ancestors.includes(folder)) return [];
  const files: string[][] = [];
  for (const name of (await readdir(folder)).sort()) {
    if (name !== '.git') files.push(await listFiles(root, posix.join(path, name), [...ancestors, folder]));
  }
  return files.flat();
}

/** Covers the content and whether the file is executable. */
export async function digestOfFile(path: string): Promise<string> {
  const hash = createHash('sha256').update((await stat(path)).mode & 0o100 ? 'x' : '-');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex');
}

/** Makes the folders above `path`. Returns the first that is a link or a file instead, and goes no further. */
export async function makeParents(root: string, path: string): Promise<string | null> {
  let parent = '';
  for (const name of path.split('/').slice(0, -1)) {
    parent = posix.join(parent, name);
    const stats = await statIfPresent(join(root, parent));
    if (stats === null) await mkdir(join(root, parent));
    else if (!stats.isDirectory()) return parent;
  }
  return null;
}

/** Replaces what is at `destination`, rather than writing to where a link there leads. */
export async function replaceWithCopy(source: string, destination: string): Promise<void> {
  await rm(destination, { recursive: true, force: true });
  await copyFile(source, destination, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
}
