import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { removeAll } from '../files/folders';
import { nullWhenMissing, readTextIfPresent } from '../files/if-present';
import type { DataFolder } from '../host';

const UNDER_WAY = 'backups-under-way';
/** Holds the path of the partial file, which is outside the data folder. */
const NOTE = 'partial';

export interface BackupPlaces {
  /** An empty folder for what the backup is to hold. */
  staging: string;
  /** Beside the backup's file, so that a rename finishes it. */
  partial: string;
}

/** Whatever is left at the places is removed afterwards, or after a crash by `removeUnfinishedBackups`. */
export async function withBackupPlaces<T>(
  folder: DataFolder,
  file: string,
  work: (places: BackupPlaces) => Promise<T>,
): Promise<T> {
  const id = randomUUID();
  const own = folder.path(UNDER_WAY, id);
  const places = { staging: path.join(own, 'content'), partial: `${file}.partial-${id.slice(0, 8)}` };
  await mkdir(places.staging, { recursive: true });
  try {
    await writeFile(path.join(own, NOTE), places.partial, { flush: true });
    return await work(places);
  } finally {
    await discard(own);
  }
}

/** Call it before any backup starts. */
export async function removeUnfinishedBackups(folder: DataFolder): Promise<void> {
  for (const id of (await readdir(folder.path(UNDER_WAY)).catch(nullWhenMissing)) ?? [])
    await discard(folder.path(UNDER_WAY, id));
  // Release 0.1.0 staged in the data folder itself, and began with this table.
  for (const name of await readdir(folder.root)) {
    if (/^backup-\w{6}$/.test(name) && existsSync(folder.path(name, 'action_requests.jsonl')))
      await removeAll(folder.path(name));
  }
}

async function discard(own: string): Promise<void> {
  const partial = await readTextIfPresent(path.join(own, NOTE));
  // Its folder may never have been one that can be written.
  if (partial?.endsWith(`.partial-${path.basename(own).slice(0, 8)}`))
    await rm(partial, { force: true }).catch(() => undefined);
  await removeAll(own);
}
