import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { createFolder } from '../../harness';
import { IS_ROOT } from './account';

const FOLDERS = (process.env.PATH ?? '')
  .split(path.delimiter)
  .filter((folder) => !folder.includes('node_modules'));

/** A PATH with this major of Node and its npm, and no newer Node that the launcher could pick up. */
export function pathWithNode(major: number): string {
  const own =
    [path.dirname(process.execPath), ...FOLDERS].find((folder) => majorIn(folder) === major) ??
    fetchNode(major);
  const others = FOLDERS.filter((folder) => majorIn(folder) <= major && isOpenToAll(folder));
  return [withinReach(own), ...others].join(path.delimiter);
}

function majorIn(folder: string): number {
  const { stdout } = spawnSync(path.join(folder, 'node'), ['--version'], { encoding: 'utf8' });
  return Number(/^v(\d+)/.exec(stdout ?? '')?.[1] ?? 0);
}

function fetchNode(major: number): string {
  const prefix = path.join(openFolder(), 'node');
  const args = [
    'create',
    '--yes',
    '--prefix',
    prefix,
    '--override-channels',
    '--channel',
    'conda-forge',
    `nodejs=${major}`,
  ];
  try {
    execFileSync('micromamba', args, { stdio: 'pipe' });
  } catch (cause) {
    throw new Error(`This test needs Node ${major} or micromamba on PATH.`, { cause });
  }
  return path.join(prefix, 'bin');
}

/** A Node from a version manager lives in root's home, where nobody else may look. */
function withinReach(folder: string): string {
  if (isOpenToAll(folder)) return folder;
  const copy = openFolder();
  cpSync(path.dirname(realpathSync(folder)), copy, { recursive: true, verbatimSymlinks: true });
  return path.join(copy, 'bin');
}

function isOpenToAll(folder: string): boolean {
  if (!IS_ROOT) return existsSync(folder);
  return spawnSync('/bin/sh', ['-c', 'cd "$0"', folder], { uid: 65534, gid: 65534, cwd: '/' }).status === 0;
}

function openFolder(): string {
  const folder = createFolder('node');
  chmodSync(folder, 0o755);
  return folder;
}
