import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError, listOf } from '@countersign/core';
import { DataFolder, findDamage, Store } from '@countersign/workspace';
import { findServer } from '../../kit/find-server';
import { FindDamageDocument } from './doctor.generated';
import { failed, type Finding, ok, type Probe, warning } from './probe';

export const storesProbe: Probe = async () => {
  const client = await findServer();
  if (!client) return readFromDisk();
  try {
    const { findDamage: found } = await client.request(FindDamageDocument, {});
    if (found.length === 0) return ok('Every checkpoint can be read.');
    return (found.some(({ blocks }) => blocks) ? failed : warning)(
      found.map(({ message }) => message).join(' '),
    );
  } catch (error) {
    if (!(error instanceof CountersignError) || error.code !== 'FORBIDDEN') throw error;
    return warning(`Not checked: ${error.message}`);
  }
};

/** Only the server knows whose a file is, or that one is missing. */
async function readFromDisk(): Promise<Finding> {
  const folder = new DataFolder().path('stores');
  const corrupt: string[] = [];
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    if (!name.endsWith('.git')) continue;
    const store = await Store.open(path.join(folder, name));
    corrupt.push(...(await findDamage(store)));
  }
  return corrupt.length === 0
    ? ok('No file is corrupt.')
    : failed(
        `Damaged: ${listOf(corrupt, 3)}. To learn which sessions that harms, run countersign status, and ask again.`,
      );
}
