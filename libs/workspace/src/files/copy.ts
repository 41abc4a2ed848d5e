import { execFile } from 'node:child_process';
import { cp, mkdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { promisify } from 'node:util';
import { removeAll } from './folders';
import { statIfPresent } from './if-present';

/** Where the file system can share blocks, it does. */
const EXACTLY =
  process.platform === 'darwin' ? ['-Rpc'] : ['-a', '--no-preserve=ownership', '--reflink=auto'];

/** Copies a file, link or folder to a path where nothing is. No link is followed. */
export async function copyExactly(source: string, destination: string): Promise<void> {
  const stats = await statIfPresent(source);
  if (stats?.isDirectory()) await promisify(execFile)('cp', [...EXACTLY, source, destination]);
  else if (stats?.isFile() || stats?.isSymbolicLink())
    await cp(source, destination, { verbatimSymlinks: true, preserveTimestamps: true });
}

/** A command that replaces each path below the folder that it runs in by its copy from `source`. */
export function replacingCommand(source: string, paths: readonly string[]): string[] {
  const script = `for path; do rm -rf "./$path" && cp ${EXACTLY.join(' ')} "$0/$path" "./$path" || exit; done`;
  return ['sh', '-c', script, source, ...paths];
}

/** A copy made of hard links, which is safe only while neither side is ever written to. */
export async function linkAll(source: string, destination: string): Promise<void> {
  await promisify(execFile)('cp', ['-RPl', source, destination]);
}

/** Makes `path` and all above it real folders, in a place where a command may have left links. */
export async function forceFolder(root: string, path: string): Promise<string> {
  let folder = root;
  for (const name of path.split('/').filter((part) => part !== '.' && part !== '')) {
    folder = join(folder, name);
    const stats = await statIfPresent(folder);
    if (stats?.isDirectory()) continue;
    if (stats) await removeAll(folder);
    await mkdir(folder);
  }
  return folder;
}

/** Frees `path` for something new, and gives its full path. Nothing outside `root` is touched. */
export async function clearWay(root: string, path: string): Promise<string> {
  const place = join(await forceFolder(root, posix.dirname(path)), posix.basename(path));
  if (await statIfPresent(place)) await removeAll(place);
  return place;
}

/** Whether there is something at `path`, with only real folders above it. */
export async function isPlainlyAt(root: string, path: string, kind: 'folder' | 'any'): Promise<boolean> {
  const parent = posix.dirname(path);
  if (parent !== '.' && !(await isPlainlyAt(root, parent, 'folder'))) return false;
  const stats = await statIfPresent(join(root, path));
  return stats !== null && (kind === 'any' || stats.isDirectory());
}
