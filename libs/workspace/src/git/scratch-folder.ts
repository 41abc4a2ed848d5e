import { mkdir, mkdtemp, readdir } from 'node:fs/promises';
import path from 'node:path';
import { removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';
import type { Store } from './store';

const UNUSED_MS = 60 * 60_000;

/** Lends an empty folder in the store. One that a crash has left, perhaps with plain text in it, goes with a later call. */
export async function inScratchFolder<T>(store: Store, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(`${await tidiedFolder(store, 'scratch')}/`);
  try {
    return await work(folder);
  } finally {
    await removeAll(folder);
  }
}

/** A folder of the store, less whatever in it has not been touched for long. */
export async function tidiedFolder(store: Store, name: string): Promise<string> {
  const parent = path.join(store.directory, name);
  await mkdir(parent, { recursive: true });
  for (const entry of await readdir(parent)) {
    const usedAt = (await statIfPresent(path.join(parent, entry)))?.mtimeMs ?? Infinity;
    if (Date.now() - usedAt > UNUSED_MS) await removeAll(path.join(parent, entry));
  }
  return parent;
}
