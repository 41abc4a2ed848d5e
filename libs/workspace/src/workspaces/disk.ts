import { execFile } from 'node:child_process';
import { createReadStream, lstatSync, type PathLike, type Stats } from 'node:fs';
import { lstat, readdir, readFile, readlink, rm, rmdir } from 'node:fs/promises';
import type { ObjectDatabase } from '../git/objects';

const PARALLEL_FILES = 32;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));
}

function nullWhenMissing(error: unknown): null {
  if (hasCode(error, 'ENOENT', 'ENOTDIR')) return null;
  throw error;
}

/** An edit makes dozens of these calls, and each would take far longer on another thread. */
export function statIfPresent(file: PathLike): Promise<Stats | null> {
  return Promise.resolve()
    .then(() => lstatSync(file, { throwIfNoEntry: false }) ?? null)
    .catch(nullWhenMissing);
}

export function readIfPresent(file: string): Promise<string | null> {
  return readFile(file, 'utf8').catch(nullWhenMissing);
}

export async function isEmptyOrMissing(directory: string): Promise<boolean> {
  return !(await readdir(directory).catch(nullWhenMissing))?.length;
}

/** What git can record: no folder, pipe or socket. */
export function isFileOrLink(stats: Stats | null): stats is Stats {
  return stats !== null && (stats.isFile() || stats.isSymbolicLink());
}

/** The id that a file or link would have as a blob. Nothing is stored. */
export async function blobOnDisk(objects: ObjectDatabase, file: Buffer): Promise<string | null> {
  const stats = await statIfPresent(file);
  if (!isFileOrLink(stats)) return null;
  if (stats.isSymbolicLink()) return objects.identify('blob', await readlink(file, 'buffer')).id;
  const hash = objects.hasher('blob', stats.size);
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) hash.update(chunk);
  return hash.digest('hex');
}

/** Removes a folder that holds only empty folders, and tells whether it is gone. */
export async function removeIfFileless(directory: Buffer): Promise<boolean> {
  for (const name of await readdir(directory, 'buffer')) {
    const child = Buffer.concat([directory, Buffer.from('/'), name]);
    if (!(await lstat(child)).isDirectory() || !(await removeIfFileless(child))) return false;
  }
  await rmdir(directory);
  return true;
}

export async function removeAll(directory: string): Promise<void> {
  try {
    await rm(directory, { recursive: true, force: true });
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'ENOTEMPTY')) throw error;
    // Tools such as Go leave read-only folders behind.
    await outputOf('chmod', ['-R', 'u+rwX', directory]);
    await rm(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function diskUsage(directories: readonly string[]): Promise<number> {
  const lines = (await outputOf('du', ['-sk', ...directories])).split('\n');
  return lines.reduce((total, line) => total + (Number.parseInt(line, 10) || 0) * 1024, 0);
}

/** Ignores the exit code: these tools complain of files that vanish under them, and still do their job. */
function outputOf(command: string, args: readonly string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, args, (error, stdout) =>
      error && typeof error.code !== 'number' ? reject(new Error(error.message)) : resolve(stdout),
    );
  });
}

/** Runs a few tasks at a time. After a failure it waits for those under way, so that cleaning up is safe. */
export async function inBatches(tasks: readonly (() => Promise<unknown>)[]): Promise<void> {
  for (let start = 0; start < tasks.length; start += PARALLEL_FILES) {
    const running = tasks.slice(start, start + PARALLEL_FILES).map((task) => task());
    await Promise.allSettled(running);
    await Promise.all(running);
  }
}
