import { createReadStream, type Stats } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { statIfPresent } from '../files/if-present';
import type { ObjectDatabase } from '../git/objects';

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

/** Runs a few tasks at a time. After a failure it waits for those under way, so that cleaning up is safe. */
export async function inBatches(tasks: readonly (() => Promise<unknown>)[]): Promise<void> {
  for (let start = 0; start < tasks.length; start += PARALLEL_FILES) {
    const running = tasks.slice(start, start + PARALLEL_FILES).map((task) => task());
    await Promise.allSettled(running);
    await Promise.all(running);
  }
}
