import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Not a program's name: it stands for a sandbox that works on this machine. */
export const SANDBOX = 'a working sandbox';

/** What every black-box test needs. */
export const FOR_BLACK_BOX = [SANDBOX, 'ps', 'script'];

/** Those that cannot be had, for which a test is skipped. In CI none count as such, so that the test fails. */
export function lacking(...programs: string[]): string[] {
  return process.env['CI'] ? [] : programs.filter((program) => !has(program));
}

export function itWith(...programs: string[]): jest.It {
  return lacking(...programs).length > 0 ? it.skip : it;
}

export function describeWith(...programs: string[]): jest.Describe {
  return lacking(...programs).length > 0 ? describe.skip : describe;
}

function has(program: string): boolean {
  if (program !== SANDBOX) return spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0;
  const trial = ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true'];
  return process.platform === 'darwin' || spawnSync('bwrap', trial).status === 0;
}

/** A process that has ended is not, even while nobody has reaped it. */
export function isRunning(pid: number | string): boolean {
  if (process.platform !== 'linux')
    return /^\s*[^Z\s]/.test(
      spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout,
    );
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}
