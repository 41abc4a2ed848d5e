import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { CountersignError, messageOf } from '@countersign/core';
import { z } from 'zod';
import type { BackupPlaces } from './under-way';

const FORMAT = 1;
const MANIFEST = 'manifest.json';

const manifestSchema = z.object({
  format: z.literal(FORMAT),
  /** Of the Countersign that wrote it. */
  version: z.string(),
  createdAt: z.iso.datetime(),
  /** The SHA-256 of every other file in the archive. */
  digests: z.record(z.string(), z.string()),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** Packs a folder, with a manifest, into a file that only its owner can read and that appears whole or not at all. */
export async function packBackup(
  { staging, partial }: BackupPlaces,
  file: string,
  about: Pick<Manifest, 'version' | 'createdAt'>,
): Promise<void> {
  const manifest: Manifest = { format: FORMAT, ...about, digests: await digestsIn(staging) };
  await writeFile(path.join(staging, MANIFEST), JSON.stringify(manifest, null, 2));
  const { create } = await import('tar');
  try {
    const handle = await open(partial, 'wx', 0o600);
    try {
      const entries = [MANIFEST, ...Object.keys(manifest.digests)];
      await writeFile(handle, create({ cwd: staging, gzip: true, portable: true }, entries));
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(partial, file);
  } catch (cause) {
    const message = `Cannot write ${file} (${messageOf(cause)}). Choose a folder that exists and has room.`;
    throw new CountersignError('BAD_INPUT', message, { cause });
  }
}

/** Unpacks into an empty folder, and rejects unless every file is as it was packed. */
export async function unpackBackup(file: string, staging: string): Promise<Manifest> {
  const { extract } = await import('tar');
  try {
    await extract({
      file,
      cwd: staging,
      strict: true,
      preserveOwner: false,
      filter: (_, entry) => 'type' in entry && entry.type === 'File',
    });
    const written: unknown = JSON.parse(await readFile(path.join(staging, MANIFEST), 'utf8'));
    const { format } = z.object({ format: z.number() }).parse(written);
    if (format > FORMAT) {
      const message = `${file} has backup format ${format}, and this Countersign reads format ${FORMAT}. Update Countersign.`;
      throw new CountersignError('CONFLICT', message);
    }
    const manifest = manifestSchema.parse(written);
    await rm(path.join(staging, MANIFEST));
    if (!isDeepStrictEqual(await digestsIn(staging), manifest.digests)) {
      throw new Error('its files do not match their checksums');
    }
    return manifest;
  } catch (cause) {
    if (cause instanceof CountersignError) throw cause;
    const reason = cause instanceof z.ZodError ? 'its manifest is not valid' : messageOf(cause);
    const message = `${file} is damaged or is not a backup (${reason}). Nothing was changed. Try another copy.`;
    throw new CountersignError('BAD_INPUT', message, { cause });
  }
}

async function digestsIn(folder: string): Promise<Record<string, string>> {
  const digests: Record<string, string> = {};
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = path.join(entry.parentPath, entry.name);
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) hash.update(chunk);
    digests[path.relative(folder, file)] = hash.digest('hex');
  }
  return digests;
}
