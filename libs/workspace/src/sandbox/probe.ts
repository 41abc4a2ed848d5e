import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, type Settings } from '@countersign/core';
import type { SandboxBackend } from './backend';
import { bubblewrap } from './bubblewrap';
import { findProgram } from './find-program';
import { planMounts } from './mounts';
import { seatbelt } from './seatbelt';

const BACKENDS: Partial<Record<NodeJS.Platform, SandboxBackend>> = { linux: bubblewrap, darwin: seatbelt };
const PROBE_TIMEOUT_MS = 30_000;
const TRIAL = `
: > written || exit 1
if (: > guarded/file) 2>/dev/null || (read -r _ < hidden/file) 2>/dev/null; then
  echo 'it let a forbidden access through' >&2; exit 1
fi`;

export type SandboxState = 'ON' | 'OFF' | 'UNAVAILABLE';

export interface SandboxStatus {
  readonly state: SandboxState;
  /** Nothing may run unless the state is ON. */
  readonly required: boolean;
  /** Says why, and unless the state is ON, what to do. */
  readonly message: string;
  /** Set when the state is ON. */
  readonly backend: SandboxBackend | null;
}

let trial: Promise<SandboxBackend | string> | undefined;

/** What a setting comes to on this machine. The sandbox is tried once a process. */
export async function sandboxStatus(setting: Settings['sandbox']): Promise<SandboxStatus> {
  const required = setting === 'required';
  if (setting === 'off') {
    const message =
      'Commands are not sandboxed: config.yml says "sandbox: off". Remove that line to contain them.';
    return { state: 'OFF', required, message, backend: null };
  }
  const found = await (trial ??= findBackend());
  if (typeof found !== 'string') {
    return { state: 'ON', required, message: `Commands run in a sandbox (${found.name}).`, backend: found };
  }
  const message = required
    ? `Nothing can run: config.yml says "sandbox: required", and ${found} Then restart Countersign, or set "sandbox: auto".`
    : `Commands are not sandboxed: ${found} Then restart Countersign.`;
  return { state: 'UNAVAILABLE', required, message, backend: null };
}

/** A backend that works, or why there is none. */
async function findBackend(): Promise<SandboxBackend | string> {
  const known = BACKENDS[process.platform];
  if (!known) return `there is no sandbox for ${process.platform}. Use Linux or macOS.`;
  // By its full path, so that a command's own PATH cannot stand another program in for it.
  const program = findProgram(known.program, process.env['PATH']);
  if (program === null) return `${known.name} is not installed. ${known.remedy}`;
  const backend = { ...known, program };
  return tryOut(backend).then(
    () => backend,
    (error: unknown) => `${known.name} does not work here (${complaintOf(error)}). ${known.remedy}`,
  );
}

/** Being installed proves little: containers and hardened kernels refuse the namespaces. */
async function tryOut(backend: SandboxBackend): Promise<void> {
  const cwd = await mkdtemp(join(tmpdir(), 'countersign-probe-'));
  try {
    const [guarded, hidden] = [join(cwd, 'guarded'), join(cwd, 'hidden')];
    await Promise.all([mkdir(guarded), mkdir(hidden)]);
    await writeFile(join(hidden, 'file'), 'hidden\n');
    const mounts = planMounts({ write: [cwd], read: [guarded], none: [hidden] });
    const args = [...backend.arguments({ mounts, network: true }), '/bin/sh', '-c', TRIAL];
    await promisify(execFile)(backend.program, args, { cwd, env: {}, timeout: PROBE_TIMEOUT_MS });
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

function complaintOf(error: unknown): string {
  const stderr = error instanceof Error && 'stderr' in error ? String(error.stderr).trim() : '';
  return (stderr || messageOf(error)).split('\n', 1).join('');
}
