import { execFile } from 'node:child_process';
import { lstat, readdir, rm, rmdir } from 'node:fs/promises';
import { hasCode, nullWhenMissing } from './if-present';

export async function isEmptyOrMissing(directory: string): Promise<boolean> {
  return !(await readdir(directory).catch(nullWhenMissing))?.length;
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

/** Whether anything at or below a path was written after the file `mark`. */
export async function isWrittenSince(file: string, mark: string): Promise<boolean> {
  return (await outputOf('find', [file, '-newer', mark, '-print', '-quit'])) !== '';
}

/** Ignores the exit code: these tools complain of files that vanish under them, and still do their job. */
function outputOf(command: string, args: readonly string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(command, args, (error, stdout) =>
      error && typeof error.code !== 'number' ? reject(new Error(error.message)) : resolve(stdout),
    );
  });
}
