import { readdirSync, readFileSync } from 'node:fs';
import type { Countersign } from '../../harness';

export function allProcesses(): string[] {
  return readdirSync('/proc').filter((name) => /^\d+$/.test(name));
}

/** Empty for a process that has ended. */
export function readProcess(pid: string | number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

export function commandOf(pid: string): string {
  return readProcess(pid, 'cmdline').replaceAll('\0', ' ');
}

/** The member that started the process. Even in a sandbox, some variable names its folders. */
export function ownerOf(pid: string, members: Countersign[]): Countersign | undefined {
  const variables = readProcess(pid, 'environ');
  return members.find(({ userHome }) => variables.includes(userHome));
}
