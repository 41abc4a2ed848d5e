import {
  closeSync,
  constants,
  createReadStream,
  openSync,
  type PathLike,
  readSync,
  type Stats,
} from 'node:fs';
import { readlink } from 'node:fs/promises';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { statIfPresent } from '../files/if-present';
import type { ObjectDatabase } from '../git/objects';
import { foldersAbove, pathOnDisk, type RawPath } from '../git/raw-path';

const PARALLEL_FILES = 32;

/** What git can record: no folder, pipe or socket. */
export function isFileOrLink(stats: Stats | null): stats is Stats {
  return stats !== null && (stats.isFile() || stats.isSymbolicLink());
}

/** The id that a file or link would have as a blob. Nothing is stored. */
export async function blobOnDisk(objects: ObjectDatabase, file: Buffer): Promise<string | null> {
  const stats = await statIfPresent(file);
  if (!isFileOrLink(stats)) return null;
  if (stats.isSymbolicLink()) return objects.identify('blob', await readlink(file, 'buffer')).id;
  const hash = objects.hasher('blob', stats.size);
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) hash.update(chunk);
  return hash.digest('hex');
}

/** The start of a regular file, and nothing of anything else. */
export async function startOf(file: PathLike, bytes: number): Promise<Buffer> {
  const stats = await statIfPresent(file);
  if (!stats?.isFile()) return Buffer.alloc(0);
  // Without blocking, since an agent may have put a pipe there by now.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const buffer = Buffer.alloc(Math.min(bytes, stats.size));
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}

/** Whether it is a folder that only real folders lead to: a link among them could lead out of the checkout. */
export async function isRealFolder(root: string, folder: RawPath): Promise<boolean> {
  for (const each of [...foldersAbove(folder), folder]) {
    if (!(await statIfPresent(pathOnDisk(root, each)))?.isDirectory()) return false;
  }
  return true;
}

/** Runs a few tasks at a time. After a failure it waits for those under way, so that cleaning up is safe. */
export async function inBatches(tasks: readonly (() => Promise<unknown>)[]): Promise<void> {
  for (let start = 0; start < tasks.length; start += PARALLEL_FILES) {
    // Tasks that never wait, as looking at a file does not, would hold the thread to their end.
    if (start > 0) await letOthersRun();
    const running = tasks.slice(start, start + PARALLEL_FILES).map((task) => task());
    await Promise.allSettled(running);
    await Promise.all(running);
  }
}
