import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { hasCode, nullWhenMissing } from '../files/if-present';

/** Also null for a folder: the user's repository may hold one under any name. */
export function readOrNull(file: string): Promise<Buffer | null> {
  return readFile(file).catch((error: unknown) => (hasCode(error, 'EISDIR') ? null : nullWhenMissing(error)));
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
