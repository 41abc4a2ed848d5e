import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { readIfPresent } from '../files/if-present';

/** PostgreSQL's main process, as it describes itself in `postmaster.pid`. */
export interface Postmaster {
  pid: number;
  port: number;
  ready: boolean;
}

export function pidFileOf(data: string): string {
  return path.join(data, 'postmaster.pid');
}

/** An argument by which a cluster's postmaster can be recognised among the machine's processes. */
export async function markOf(data: string): Promise<string> {
  const digest = createHash('sha256')
    .update(await realpath(data))
    .digest('hex');
  return `--cluster_name=countersign-${digest.slice(0, 16)}`;
}

export async function runningPostmaster(data: string): Promise<Postmaster | null> {
  const lines = (await readIfPresent(pidFileOf(data)))?.toString().split('\n') ?? [];
  const pid = Number(lines[0]);
  if (!(pid > 0) || !(await isMarked(pid, await markOf(data)))) return null;
  return { pid, port: Number(lines[3]), ready: lines[7]?.trim() === 'ready' };
}

/** That an id is in use proves nothing: after a reboot, or in a copied folder, it is another process's. */
export async function isMarked(pid: number, mark: string): Promise<boolean> {
  const commandLine = await commandLineOf(pid).catch(() => '');
  return commandLine.includes(mark);
}

async function commandLineOf(pid: number): Promise<string> {
  if (process.platform === 'linux') return readFile(`/proc/${pid}/cmdline`, 'utf8');
  return (await promisify(execFile)('ps', ['-ww', '-o', 'args=', '-p', String(pid)])).stdout;
}
