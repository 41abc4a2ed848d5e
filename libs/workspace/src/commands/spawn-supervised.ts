import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync } from 'node:fs';
import { resolve as resolvePath } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { CountersignError, messageOf } from '@countersign/core';
import type { Sandbox } from '../sandbox';
import { findProgram } from '../sandbox/find-program';
import { openOutputPipes, type OutputSink } from './output-pipes';
import { startReaper } from './reaper';

const STOP_GRACE_MS = 2000;

export interface SpawnOptions {
  readonly argv: readonly string[];
  readonly cwd: string;
  /** The whole environment; see `commandEnvironment`. */
  readonly env: Readonly<Record<string, string>>;
  readonly stdin: 'pipe' | 'ignore';
  readonly sandbox?: Sandbox;
  /** Gets all output. `stdout` and `stderr` then only tell when it has ended. */
  readonly sink?: OutputSink;
}

export interface ProcessExit {
  readonly exitCode: number | null;
  readonly signal: NodeJS.Signals | null;
}

export interface SupervisedProcess {
  readonly stdin: Writable | null;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves once the process has ended, and with it all that it started. Output may still be unread. */
  readonly exited: Promise<ProcessExit>;
  /** Asks the process to end, and kills it if it does not. */
  stop(): Promise<ProcessExit>;
}

/** Starts a process whose descendants outlive neither it nor us. Every command of a project starts here. */
export async function spawnSupervised(options: SpawnOptions): Promise<SupervisedProcess> {
  const [program = '', ...args] = await commandLineOf(options);
  const reaper = await startReaper();
  const pipes = await openOutputPipes(options.sink);
  try {
    const child = spawn(program, args, {
      cwd: options.cwd,
      env: { ...options.env, ...reaper.mark },
      stdio: [options.stdin, pipes?.stdout.writer ?? 'pipe', pipes?.stderr.writer ?? 'pipe'],
      // A session of its own gives it a group to signal, and no terminal to prompt on.
      detached: true,
    });
    await once(child, 'spawn');
    const stdout = pipes?.stdout.reader ?? child.stdout;
    const stderr = pipes?.stderr.reader ?? child.stderr;
    if (child.pid === undefined || !stdout || !stderr) throw new Error('it has no id or no output');
    reaper.watchGroup(child.pid);
    const { sink } = options;
    if (sink) {
      // Node's own pipes lend nothing, and ours flow only once someone listens.
      stdout.on('data', (chunk: Buffer) => sink('stdout', chunk));
      stderr.on('data', (chunk: Buffer) => sink('stderr', chunk));
    }
    // A process is free to exit without reading its input.
    child.stdin?.on('error', () => undefined);
    const exited = exitOf(child).finally(() => reaper.reap());
    const stop = (): Promise<ProcessExit> => {
      askGroupToEnd(child, options.sandbox);
      const timer = setTimeout(() => {
        child.kill('SIGKILL');
      }, STOP_GRACE_MS);
      return exited.finally(() => clearTimeout(timer));
    };
    return { stdin: child.stdin, stdout, stderr, exited, stop };
  } catch (error) {
    for (const pipe of Object.values(pipes ?? {})) pipe.reader.destroy();
    await reaper.reap();
    throw new CountersignError('UNAVAILABLE', whyNotStarted(program, options.cwd, error), { cause: error });
  } finally {
    for (const pipe of Object.values(pipes ?? {})) closeSync(pipe.writer);
  }
}

async function commandLineOf({ argv, cwd, env, sandbox }: SpawnOptions): Promise<readonly string[]> {
  if (!sandbox) return argv;
  const [program = ''] = argv;
  if (findProgram(program, env['PATH'], cwd)) return sandbox.wrap(argv, env);
  // Inside the sandbox, a program that cannot start would look like one that exited with 1.
  const fault = program.includes('/') && existsSync(resolvePath(cwd, program)) ? 'EACCES' : 'ENOENT';
  throw new CountersignError('UNAVAILABLE', whyNotStarted(program, cwd, fault));
}

function exitOf(child: ChildProcess): Promise<ProcessExit> {
  return new Promise((resolve) => child.once('exit', (exitCode, signal) => resolve({ exitCode, signal })));
}

function askGroupToEnd(leader: ChildProcess, sandbox: Sandbox | undefined): void {
  // Once the leader is gone, its id may be someone else's.
  if (leader.pid === undefined || leader.exitCode !== null || leader.signalCode !== null) return;
  try {
    process.kill(-(sandbox?.backend.groupOf(leader.pid) ?? leader.pid), 'SIGTERM');
  } catch {
    // The group ended by itself in the meantime.
  }
}

function whyNotStarted(program: string, cwd: string, error: unknown): string {
  if (!existsSync(cwd)) return `The folder ${cwd} does not exist, so nothing can run in it. Restore it.`;
  const reason = messageOf(error);
  if (reason.endsWith('ENOENT')) return `"${program}" was not found. Install it, or put its folder on PATH.`;
  if (reason.endsWith('EACCES')) return `"${program}" is not executable. Run chmod +x on it.`;
  return `"${program}" could not be started (${reason}). Check the command.`;
}
