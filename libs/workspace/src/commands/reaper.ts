import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { keepAlive } from './keep-alive';

const MOST_SPARES = 8;
/** By then the commands that start together have started. */
const SPARE_DELAY_MS = 100;

/**
 * Waits until its input closes, which the kernel also does when we are killed, then ends the process group
 * and every process that inherited the mark. The mark finds those that left the group with `setsid`.
 * It looks again after each round, because a process may fork while it is being found.
 */
const SCRIPT = `
read -r mark || exit 0
read -r group && read -r _
[ -n "$group" ] && kill -s KILL -- "-$group"

marked() {
  if [ -e /proc/self/environ ]; then
    grep -lsF "$mark=" /proc/[0-9]*/environ | cut -d/ -f3
  else
    ps -axEww -o pid=,command= | while read -r pid rest; do
      case $rest in (*"$mark="*) echo "$pid" ;; esac
    done
  fi
}

for round in 1 2 3 4 5 6 7 8 9 10; do
  pids=$(marked)
  [ -n "$pids" ] || break
  kill -s KILL $pids
done
`;

/** A small process that outlives us, and whose one job is to end what one command started. */
export interface Reaper {
  /** Variables to add to the command's environment. Each has its own name, so nested commands carry all. */
  readonly mark: Readonly<Record<string, string>>;
  watchGroup(leaderPid: number): void;
  reap(): Promise<void>;
}

type Shell = ChildProcessByStdio<Writable, null, null>;

/** Started ahead of time, because each start holds this process up for several milliseconds. */
const spares = new Set<Shell>();

export async function startReaper(): Promise<Reaper> {
  const name = `SUPERVISED_${randomBytes(12).toString('hex').toUpperCase()}`;
  const shell = takeSpare() ?? (await startShell());
  setTimeout(() => void addSpare().catch(() => undefined), SPARE_DELAY_MS).unref();
  const finished = new Promise((resolve) => shell.once('exit', resolve));
  // Writing fails only when someone killed the reaper, which must not take the server down.
  shell.stdin.on('error', () => undefined);
  shell.stdin.write(`${name}\n`);
  return {
    mark: { [name]: '1' },
    watchGroup: (leaderPid) => void shell.stdin.write(`${leaderPid}\n`),
    reap: async () => {
      shell.stdin.end();
      await finished;
    },
  };
}

function takeSpare(): Shell | undefined {
  const [shell] = spares;
  if (!shell) return undefined;
  spares.delete(shell);
  keepAlive(shell, true);
  return shell;
}

async function addSpare(): Promise<void> {
  if (spares.size >= MOST_SPARES) return;
  const shell = await startShell();
  keepAlive(shell, false);
  spares.add(shell.once('exit', () => spares.delete(shell)));
}

async function startShell(): Promise<Shell> {
  const shell = spawn('/bin/sh', ['-c', SCRIPT], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env['PATH'] ?? ''}`, LC_ALL: 'C' },
    stdio: ['pipe', 'ignore', 'ignore'],
    // In a session of its own, a signal to our group does not reach it.
    detached: true,
  });
  await once(shell, 'spawn');
  return shell;
}
