import { accessSync, constants, existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

const DEFAULT_PATH = '/usr/bin:/bin';

/** The file that starting `program` would run, or null. Synchronous, since each look costs less than a thread's turn. */
export function findProgram(program: string, path = DEFAULT_PATH, cwd = '/'): string | null {
  const folders = program.includes('/') ? [''] : path.split(delimiter);
  return folders.map((folder) => resolve(cwd, folder, program)).find(isExecutable) ?? null;
}

function isExecutable(file: string): boolean {
  // Most places have no such file, and an error is costly to make.
  if (!existsSync(file)) return false;
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
