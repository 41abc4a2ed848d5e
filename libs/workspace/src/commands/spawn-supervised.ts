import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync } from 'node:fs';
import { resolve as resolvePath } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { CountersignError, messageOf } from '@countersign/core';
import { findProgram } from '../sandbox/find-program';
import type { Launch, SandboxReport } from '../sandbox/launch';
import type { Sandbox } from '../sandbox/sandbox';
import { openOutputPipes, type OutputSink } from './output-pipes';
import { startReaper } from './reaper';

const STOP_GRACE_MS = 2000;

export interface SpawnOptions {
  readonly argv: readonly string[];
  readonly cwd: string;
  /** The whole environment: the sandbox's, or else see `commandEnvironment`. */
  readonly env: Readonly<Record<string, string>>;
  readonly stdin: 'pipe' | 'ignore';
  readonly sandbox?: Sandbox;
  /** Gets all output. `stdout` and `stderr` then only tell when it has ended. */
  readonly sink?: OutputSink;
}

export interface ProcessExit {
  readonly exitCode: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly report?: SandboxReport;
}

export interface SupervisedProcess {
  readonly stdin: Writable | null;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves once the process has ended, and with it all that it started. Output may still be unread. */
  readonly exited: Promise<ProcessExit>;
  /** Asks the process to end, and kills it if it does not. */
  stop(): Promise<ProcessExit>;
  /** What its sandbox has refused it so far. */
  notices(): readonly string[];
}

/** Starts a process whose descendants outlive neither it nor us. Every command of a project starts here. */
export async function spawnSupervised(options: SpawnOptions): Promise<SupervisedProcess> {
  // In a namespace of their own the kernel ends them all, and a reaper would only cost a start and a search.
  const reaper = options.sandbox?.backend?.hasNamespaces ? null : await startReaper();
  const { commandLine, launch } = await launchOf(options).catch(async (error: unknown) => {
    await reaper?.reap();
    throw error;
  });
  const [program = '', ...args] = commandLine.argv;
  const channels = commandLine.handshake === undefined ? [] : (['ipc', 'pipe'] as const);
  const pipes = await openOutputPipes(options.sink);
  try {
    const child = spawn(program, args, {
      cwd: options.cwd,
      env: { ...commandLine.env, ...reaper?.mark },
      stdio: [options.stdin, pipes?.stdout.writer ?? 'pipe', pipes?.stderr.writer ?? 'pipe', ...channels],
      // A session of its own gives it a group to signal, and no terminal to prompt on.
      detached: true,
    });
    await once(child, 'spawn');
    const stdout = pipes?.stdout.reader ?? child.stdout;
    const stderr = pipes?.stderr.reader ?? child.stderr;
    if (child.pid === undefined || !stdout || !stderr) throw new Error('it has no id or no output');
    reaper?.watchGroup(child.pid);
    launch?.attach(child, commandLine);
    const { sink } = options;
    if (sink) {
      // Node's own pipes lend nothing, and ours flow only once someone listens.
      stdout.on('data', (chunk: Buffer) => sink('stdout', chunk));
      stderr.on('data', (chunk: Buffer) => sink('stderr', chunk));
    }
    // A process is free to exit without reading its input.
    child.stdin?.on('error', () => undefined);
    const exited = exitOf(child).then(async (exit): Promise<ProcessExit> => {
      await reaper?.reap();
      return launch ? { ...exit, report: await launch.close() } : exit;
    });
    const stop = (): Promise<ProcessExit> => {
      askGroupToEnd(child, launch);
      const timer = setTimeout(() => {
        child.kill('SIGKILL');
      }, STOP_GRACE_MS);
      return exited.finally(() => clearTimeout(timer));
    };
    return {
      stdin: child.stdin,
      stdout,
      stderr,
      exited,
      stop,
      notices: () => launch?.report().notices ?? [],
    };
  } catch (error) {
    for (const pipe of Object.values(pipes ?? {})) pipe.reader.destroy();
    await reaper?.reap();
    await launch?.close();
    throw new CountersignError('UNAVAILABLE', whyNotStarted(program, options.cwd, error), { cause: error });
  } finally {
    for (const pipe of Object.values(pipes ?? {})) closeSync(pipe.writer);
  }
}

async function launchOf({ argv, cwd, env, sandbox }: SpawnOptions): ReturnType<Sandbox['launch']> {
  if (!sandbox) return { commandLine: { argv, env }, launch: null };
  const [program = ''] = argv;
  if (findProgram(program, env['PATH'], cwd)) return sandbox.launch(argv, cwd, env);
  // Inside the sandbox, a program that cannot start would look like one that exited with 1.
  const fault = program.includes('/') && existsSync(resolvePath(cwd, program)) ? 'EACCES' : 'ENOENT';
  throw new CountersignError('UNAVAILABLE', whyNotStarted(program, cwd, fault));
}

function exitOf(child: ChildProcess): Promise<ProcessExit> {
  return new Promise((resolve) => child.once('exit', (exitCode, signal) => resolve({ exitCode, signal })));
}

function askGroupToEnd(leader: ChildProcess, launch: Launch | null): void {
  // Once the leader is gone, its id may be someone else's.
  if (leader.pid === undefined || leader.exitCode !== null || leader.signalCode !== null) return;
  try {
    process.kill(-(launch?.leaderOf(leader.pid) ?? leader.pid), 'SIGTERM');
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
