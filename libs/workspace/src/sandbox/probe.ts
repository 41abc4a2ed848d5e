import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { fetchBubblewrap } from '@countersign/bootstrap';
import { messageOf, type Settings } from '@countersign/core';
import type { SandboxBackend } from './backend';
import { bubblewrap } from './bubblewrap';
import { findProgram } from './find-program';
import { doormen } from './network/inside';
import { seatbelt } from './seatbelt';
import { tryOut } from './trial';

const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const INSTALL = 'Install bubblewrap (`sudo apt install bubblewrap`, or `sudo dnf install bubblewrap`).';
const ALLOW_NAMESPACES =
  'Install bubblewrap, and let it create user namespaces: `sudo sysctl user.max_user_namespaces=15000`, or for a container `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.';
const ALLOW_IN_APPARMOR =
  'AppArmor keeps it from creating user namespaces, as on Ubuntu 24.04. Run `sudo apt install bubblewrap apparmor-profiles && sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`.';

export type SandboxState = 'ON' | 'OFF' | 'UNAVAILABLE';

export interface SandboxStatus {
  readonly state: SandboxState;
  /** Nothing may run unless the state is ON, whatever anyone decides. */
  readonly required: boolean;
  /** Says why, and unless the state is ON, what to do. */
  readonly message: string;
  /** Set when the state is ON. */
  readonly backend: SandboxBackend | null;
}

let trial: Promise<SandboxBackend | string> | undefined;

/** What a setting comes to on this machine. The sandbox is tried once a process, with its files in `scratch`. */
export async function sandboxStatus(
  mode: Settings['sandbox']['mode'],
  scratch: string,
): Promise<SandboxStatus> {
  const required = mode === 'required';
  if (mode === 'off') {
    const message =
      'Commands are not sandboxed: config.yml says "sandbox: off". Remove that line to contain them.';
    return { state: 'OFF', required, message, backend: null };
  }
  const found = await (trial ??= findBackend(scratch));
  if (typeof found !== 'string') {
    const untried = found === seatbelt ? ' It passed the probe, and has had no other test on macOS.' : '';
    return {
      state: 'ON',
      required,
      message: `Commands run in a sandbox (${found.name}).${untried}`,
      backend: found,
    };
  }
  const message = required
    ? `Nothing can run: config.yml says "sandbox: required", and ${found} Then restart Countersign, or set "sandbox: auto".`
    : `Commands are not sandboxed: ${found} Then restart Countersign.`;
  return { state: 'UNAVAILABLE', required, message, backend: null };
}

/** A backend that works, or why there is none. */
async function findBackend(scratch: string): Promise<SandboxBackend | string> {
  if (process.platform === 'darwin')
    return firstThatWorks([seatbelt], scratch, 'Start Countersign outside any other sandbox.');
  if (process.platform !== 'linux') return `there is no sandbox for ${process.platform}. Use Linux or macOS.`;

  const isRestricted = existsSync(APPARMOR_SWITCH) && readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1';
  try {
    const program = findProgram('bwrap', process.env['PATH']) ?? (await fetchBubblewrap());
    const help = await promisify(execFile)(program, ['--help']).then(
      ({ stdout }) => stdout,
      () => '',
    );
    const candidates = (help.includes('--overlay-src') ? [true, false] : [false]).flatMap((hasOverlays) =>
      doormen().map((doorman) =>
        bubblewrap(program, { hasOverlays, hasSizes: help.includes('--size'), doorman }),
      ),
    );
    return await firstThatWorks(candidates, scratch, isRestricted ? ALLOW_IN_APPARMOR : ALLOW_NAMESPACES);
  } catch {
    return `bubblewrap is not installed, and could not be fetched from conda-forge. ${isRestricted ? ALLOW_IN_APPARMOR : INSTALL}`;
  }
}

async function firstThatWorks(
  candidates: readonly SandboxBackend[],
  scratch: string,
  remedy: string,
): Promise<SandboxBackend | string> {
  let complaint = '';
  for (const backend of candidates) {
    try {
      await tryOut(backend, scratch);
      return backend;
    } catch (error) {
      complaint = `${backend.name} does not work here (${messageOf(error)}).`;
    }
  }
  return `${complaint} ${remedy}`;
}
