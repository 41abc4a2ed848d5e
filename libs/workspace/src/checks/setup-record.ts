import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { SetupManifest } from './setup-manifest';

const KEY_FILE = 'setup-key';
const MANIFEST_FILE = 'setup-manifest.json';
export const RECORD_FILES = [KEY_FILE, MANIFEST_FILE];

const manifestSchema = z.array(z.tuple([z.string(), z.string()]));

/** Null unless a setup ran to its end in this slot. */
export function recordedKey(slotDirectory: string): Promise<string | null> {
  return readFile(join(slotDirectory, KEY_FILE), 'utf8').catch(() => null);
}

/** Rejects when the record is damaged. */
export async function recordedManifest(slotDirectory: string): Promise<SetupManifest> {
  return new Map(
    manifestSchema.parse(JSON.parse(await readFile(join(slotDirectory, MANIFEST_FILE), 'utf8'))),
  );
}

export function forgetSetup(slotDirectory: string): Promise<void> {
  return rm(join(slotDirectory, KEY_FILE), { force: true });
}

export async function recordSetup(
  slotDirectory: string,
  key: string,
  manifest: SetupManifest,
): Promise<void> {
  await writeFile(join(slotDirectory, MANIFEST_FILE), JSON.stringify([...manifest]));
  // Last, so that a crash leaves a slot that counts as unprepared.
  await writeFile(join(slotDirectory, KEY_FILE), key);
}
