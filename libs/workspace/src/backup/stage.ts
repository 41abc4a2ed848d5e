import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { GitError, Store } from '../git';
import type { DataFolder } from '../host';
import { KEY_FILE } from '../receipts/keys';
import { writeBundle } from './bundles';

/** A restored data folder has a token of its own, so the key that the old one gave is kept in this file. */
export const SEALING_KEY_FILE = 'sealing-key';
export const OWN_FILES = ['config.yml', KEY_FILE, SEALING_KEY_FILE];
export const STORES = 'stores';

/**
 * Copies what a data folder holds that is not a cache. Read the database first, so that it names nothing newer.
 * Returns why each store that git cannot read is left out, by its repository's id.
 */
export async function stageDataFolder(
  folder: DataFolder,
  staging: string,
  sealingKey: Buffer,
): Promise<Map<string, string>> {
  for (const name of OWN_FILES) {
    if (existsSync(folder.path(name))) await copyFile(folder.path(name), path.join(staging, name));
  }
  await writeFile(path.join(staging, SEALING_KEY_FILE), sealingKey);
  await mkdir(path.join(staging, STORES));
  const leftOut = new Map<string, string>();
  for (const name of await namesIn(folder.path(STORES), '.git')) {
    const bundle = path.join(staging, STORES, `${name}.bundle`);
    try {
      await writeBundle(await Store.open(folder.path(STORES, `${name}.git`)), bundle);
    } catch (error) {
      // Anything else, such as a full disk, is the backup's own failure.
      if (!(error instanceof GitError)) throw error;
      await rm(bundle, { force: true });
      leftOut.set(name, error.message);
    }
  }
  return leftOut;
}

/** Without the extension. A missing folder has none. */
export async function namesIn(folder: string, extension: string): Promise<string[]> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  return names.filter((name) => name.endsWith(extension)).map((name) => path.basename(name, extension));
}
