import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { diagnose, messageOf, type Redactor, stoppingAtFirstFailure } from '@countersign/core';
import { findProgram } from '../sandbox/find-program';
import { hasNoRoom, isDiskFull, isMachineFault } from '../sandbox/machine-fault';
import type { Sandbox } from '../sandbox/sandbox';
import { commandEnvironment } from './environment';
import { OutputRecorder } from './output-recorder';
import type { OutputStream } from './output-tail';
import { type ProcessExit, spawnSupervised, type SupervisedProcess } from './spawn-supervised';

/** How long output may stay open after exit. Only a process that escaped supervision holds it that long. */
const DRAIN_MS = 1000;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** How much of the end of its output is searched for what a command missed. */
const DIAGNOSED_LENGTH = 8000;
const OF_THE_MACHINE = { machineFault: { missingProgram: null } };
const DISK_IS_FULL = 'The disk is full. Free some space, as with `countersign clean`, and try again.';

/** Linux may share the processor between sessions first, and `nice` alone then counts only within the command's own. */
const AT_LOWEST_PRIORITY = [
  '/bin/sh',
  '-c',
  'echo 19 2>/dev/null >/proc/self/autogroup; exec nice -n 19 "$@"',
  'sh',
];

export interface RunControls {
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
  readonly redactor: Redactor;
  readonly outputLimitBytes: number;
  /** Gets redacted, storable text: the head as it is written, and the tail at the end. Must not throw. */
  readonly onOutput: (stream: OutputStream, text: string) => void;
  /** Of the server's own variables, which a command with no `sandbox` inherits. */
  readonly hiddenVariables?: readonly string[];
  readonly sandbox?: Sandbox;
}

export interface CommandOptions extends RunControls {
  /** A script for `sh -c`, or a program and its arguments. */
  readonly command: string | readonly string[];
  readonly cwd: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly input?: string;
  /** It gets only the processor time that nothing else wants. */
  readonly isBackground?: boolean;
}

export interface CommandResult {
  readonly outcome: 'exited' | 'timed_out' | 'cancelled' | 'error';
  /** Null unless the outcome is `exited`. Death by a signal is 128 plus its number, as in a shell. */
  readonly exitCode: number | null;
  readonly durationMs: number;
  readonly droppedBytes: number;
  readonly error: string | null;
  /** Set when it failed for a lack of the machine's, which `error` names. */
  readonly machineFault?: { readonly missingProgram: string | null };
}

type Ending = Pick<CommandResult, 'outcome' | 'exitCode' | 'error' | 'machineFault'> &
  Pick<ProcessExit, 'report'>;
type Interruption = 'timed_out' | 'cancelled';

export function succeeded(result: CommandResult): boolean {
  return result.outcome === 'exited' && result.exitCode === 0;
}

/** Runs a command to its end. A command that cannot start is a result too, not an exception. */
export async function runCommand(options: CommandOptions): Promise<CommandResult> {
  const startedAt = performance.now();
  let lastOutput = '';
  const recorder = new OutputRecorder({
    ...options,
    onOutput: (stream, text) => {
      lastOutput = (lastOutput + text).slice(-DIAGNOSED_LENGTH);
      options.onOutput(stream, text);
    },
  });
  const { report, ...ending } = await execute(options, recorder).catch((error: unknown): Ending => {
    return {
      outcome: 'error',
      exitCode: null,
      error: options.redactor.redact(messageOf(error)),
      ...(isMachineFault(error) && OF_THE_MACHINE),
    };
  });
  const result = {
    ...ending,
    durationMs: Math.round(performance.now() - startedAt),
    droppedBytes: recorder.end(),
  };
  if (result.outcome === 'cancelled') return result;
  if (!succeeded(result) && isDiskFull(lastOutput) && (await hasNoRoom(options.cwd)))
    return { ...result, error: DISK_IS_FULL, ...OF_THE_MACHINE };
  return explained(result, report, lastOutput, options);
}

/** Adds what the sandbox and the machine had to do with a result. */
function explained(
  result: CommandResult,
  report: ProcessExit['report'],
  output: string,
  { sandbox, command, env, redactor, onOutput }: CommandOptions,
): CommandResult {
  if (!sandbox || result.outcome === 'error') return result;
  const notices = report?.notices ?? [];
  if (succeeded(result)) {
    for (const notice of notices) onOutput('stderr', redactor.redact(`\n${notice}\n`));
    return result;
  }
  const { missingProgram, hints } = diagnose({
    script: [command].flat().join(' '),
    exitCode: result.exitCode,
    output,
    withheld: sandbox.withheld(env),
    hasOwnLoopback: sandbox.hasOwnLoopback,
    isInstalled: (program) => findProgram(program, sandbox.environment(env)['PATH']) !== null,
  });
  const sentences = [result.error ?? [], notices, hints].flat();
  const isOfTheMachine = missingProgram !== null || (result.outcome === 'exited' && report?.isMachineFault);
  return {
    ...result,
    error: sentences.length > 0 ? redactor.redact(sentences.join(' ')) : null,
    ...(isOfTheMachine && { machineFault: { missingProgram } }),
  };
}

async function execute(options: CommandOptions, recorder: OutputRecorder): Promise<Ending> {
  if (options.signal?.aborted) return interrupted('cancelled', options);
  const { command, input } = options;
  const argv = typeof command === 'string' ? ['/bin/sh', '-c', stoppingAtFirstFailure(command)] : command;
  const child = await spawnSupervised({
    argv: options.isBackground ? [...AT_LOWEST_PRIORITY, ...argv] : argv,
    cwd: options.cwd,
    env:
      options.sandbox?.environment(options.env) ?? commandEnvironment(options.env, options.hiddenVariables),
    stdin: input === undefined ? 'ignore' : 'pipe',
    sandbox: options.sandbox,
    sink: (stream, chunk) => recorder.write(stream, chunk),
  });
  child.stdin?.end(input);
  const interruption = await exitOrInterruption(child, options);
  const exit = await (interruption ? child.stop() : child.exited);
  await Promise.all([child.stdout, child.stderr].map(drain));
  return { ...(interruption ? interrupted(interruption, options) : exitedBy(exit)), report: exit.report };
}

function exitOrInterruption(child: SupervisedProcess, controls: RunControls): Promise<Interruption | null> {
  return new Promise((resolve) => {
    const settle = (interruption: Interruption | null): void => {
      clearTimeout(timer);
      controls.signal?.removeEventListener('abort', cancel);
      resolve(interruption);
    };
    const cancel = (): void => settle('cancelled');
    const timer = setTimeout(() => settle('timed_out'), Math.min(controls.timeoutMs, LONGEST_TIMER_MS));
    controls.signal?.addEventListener('abort', cancel);
    if (controls.signal?.aborted) cancel();
    void child.exited.then(() => settle(null));
  });
}

async function drain(stream: Readable): Promise<void> {
  // The extra turn of the event loop reads what is in the pipe, even if we were stalled for the whole wait.
  const timer = setTimeout(() => setImmediate(() => stream.destroy()), DRAIN_MS);
  await finished(stream, { writable: false }).catch(() => undefined);
  clearTimeout(timer);
}

function interrupted(outcome: Interruption, { timeoutMs }: RunControls): Ending {
  const error =
    outcome === 'timed_out'
      ? `Stopped after its time limit of ${timeoutMs / 1000} s. If it needs longer, raise its timeout.`
      : null;
  return { outcome, exitCode: null, error };
}

function exitedBy({ exitCode, signal }: ProcessExit): Ending {
  if (signal === null) return { outcome: 'exited', exitCode, error: null };
  return { outcome: 'exited', exitCode: 128 + constants.signals[signal], error: `Ended by ${signal}.` };
}
