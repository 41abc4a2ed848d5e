import { existsSync } from 'node:fs';
import { chmod, mkdir, readdir, rename } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { removeAll } from '../files/folders';
import { statIfPresent } from '../files/if-present';
import type { DataFolder } from '../host';
import { type Manifest, unpackBackup } from './archive';
import { storeFromBundle } from './bundles';
import { namesIn, OWN_FILES, STORES } from './stage';

const STAGING = 'restoring';
/** What a refused restore can leave behind. Whether a private database is empty is for `loadDatabase` to say. */
const NOT_CONTENT = /^(server\.lock.*|token|database|restoring)$/;

/** `loadDatabase` gets the verified, unpacked backup, and loads all of its tables or none. */
export async function restoreBackup(
  file: string,
  folder: DataFolder,
  loadDatabase: (unpacked: string, manifest: Manifest) => Promise<void>,
): Promise<Manifest> {
  if (!(await statIfPresent(file))) {
    throw new CountersignError('NOT_FOUND', `There is no file ${file}. Check the path.`);
  }
  const claim = await folder.claim();
  if (!claim) throw notEmpty(folder, 'a server is running on it');
  const staging = folder.path(STAGING);
  try {
    const content = (await readdir(folder.root)).find((name) => !NOT_CONTENT.test(name));
    if (content !== undefined) throw notEmpty(folder, `it holds ${content}`);
    await removeAll(staging);
    await mkdir(staging);
    const manifest = await unpackBackup(file, staging);
    const stores = await buildStores(staging);
    await loadDatabase(staging, manifest);
    await rename(stores, folder.path(STORES));
    for (const name of OWN_FILES.filter((each) => existsSync(path.join(staging, each)))) {
      await chmod(path.join(staging, name), 0o600);
      await rename(path.join(staging, name), folder.path(name));
    }
    return manifest;
  } finally {
    await removeAll(staging);
    await claim.release();
  }
}

async function buildStores(staging: string): Promise<string> {
  const stores = path.join(staging, 'built-stores');
  await mkdir(stores);
  for (const name of await namesIn(path.join(staging, STORES), '.bundle')) {
    await storeFromBundle(path.join(staging, STORES, `${name}.bundle`), path.join(stores, `${name}.git`));
  }
  return stores;
}

function notEmpty(folder: DataFolder, reason: string): CountersignError {
  return new CountersignError(
    'CONFLICT',
    `The data folder ${folder.root} is not empty: ${reason}. Set COUNTERSIGN_HOME to a new folder and restore there.`,
  );
}
