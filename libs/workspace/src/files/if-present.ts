import { lstatSync, type PathLike, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));
}

export function nullWhenMissing(error: unknown): null {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null;
  throw error;
}

/** An edit makes dozens of these calls, and each would take far longer on another thread. */
export function statIfPresent(file: PathLike): Promise<Stats | null> {
  return Promise.resolve()
    .then(() => lstatSync(file, { throwIfNoEntry: false }) ?? null)
    .catch(nullWhenMissing);
}

export function readIfPresent(file: string): Promise<Buffer | null> {
  return readFile(file).catch(nullWhenMissing);
}

export function readTextIfPresent(file: string): Promise<string | null> {
  return readFile(file, 'utf8').catch(nullWhenMissing);
}
