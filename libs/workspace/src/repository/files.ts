import type { Stats } from 'node:fs';
import { lstat, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';

export function hasErrorCode(error: unknown, ...codes: string[]): boolean {
  return typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));
}

function nullIfAbsent(error: unknown): null {
  if (hasErrorCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return null;
  throw error;
}

export function lstatOrNull(file: string): Promise<Stats | null> {
  return lstat(file).catch(nullIfAbsent);
}

export function readOrNull(file: string): Promise<Buffer | null> {
  return readFile(file).catch(nullIfAbsent);
}

export async function readLineOrNull(file: string): Promise<string | null> {
  return (await readOrNull(file))?.toString().trim() ?? null;
}

/** Files and links below `folder`, relative to `root`. A nested `.git` is listed but not entered. */
export async function listFiles(root: string, folder: string): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(path.join(root, folder), { withFileTypes: true })) {
    const file = path.posix.join(folder, entry.name);
    if (!entry.isDirectory() || entry.name === '.git') files.push(file);
    else for (const nested of await listFiles(root, file)) files.push(nested);
  }
  return files;
}
