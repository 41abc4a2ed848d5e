import { CountersignError } from '@countersign/core';
import { LRUCache } from 'lru-cache';
import { type CommandResult, runCommand, type RunControls, succeeded } from '../commands';
import { findProgram } from '../sandbox/find-program';
import type { SandboxPolicy } from '../sandbox/policy';

/** An install has a limit of its own: a check's is sized for the check. */
const SETUP_TIMEOUT_MS = 30 * 60_000;

type Output = Parameters<RunControls['onOutput']>[];

export class SetupFailure extends CountersignError {
  constructor(
    readonly result: CommandResult,
    /** What it printed, unless that has been shown. */
    readonly output: Output = [],
  ) {
    super('UNAVAILABLE', describe(result));
  }
}

export interface SetupCall {
  /** Names all that it can read. */
  readonly key: string;
  readonly script: string;
  readonly cwd: string;
  readonly controls: RunControls;
  /** Setup's output would bury a check's, so there it is shown only if setup fails. */
  readonly isQuiet: boolean;
  /** When its result was asked for. A failure since then is its result too. */
  readonly askedAt: number;
}

/** Where it runs, and where what it leaves in HOME is kept. */
export type SetupPlace = Partial<SandboxPolicy> & { readonly checkout: string; readonly keptHome: string };

/** Runs the scripts of one project's setup, and none that is known to fail. */
export class SetupRunner {
  private readonly failures = new LRUCache<string, { at: number; result: CommandResult; output: Output }>({
    max: 20,
  });

  /** Rejects with a `SetupFailure`. */
  async run({ key, script, cwd, controls, isQuiet, askedAt }: SetupCall, place: SetupPlace): Promise<void> {
    const sandbox = controls.sandbox?.with({ ...place, isSetup: true });
    const words = script.split(/[\s;&|()]+/);
    for (const [failedKey, { at, result, output }] of this.failures) {
      const program = result.machineFault?.missingProgram;
      const isStillMissing =
        program && words.includes(program) && !findProgram(program, sandbox?.environment()['PATH']);
      if (isStillMissing || (failedKey === key && at >= askedAt)) throw new SetupFailure(result, output);
    }
    if (isQuiet)
      controls.onOutput('stdout', controls.redactor.redact(`Running setup: ${firstLineOf(script)}\n`));
    const output: Output = [];
    const result = await runCommand({
      ...controls,
      sandbox,
      command: script,
      cwd,
      timeoutMs: Math.max(SETUP_TIMEOUT_MS, controls.timeoutMs),
      onOutput: (...piece) => {
        output.push(piece);
        if (!isQuiet) controls.onOutput(...piece);
      },
    });
    if (succeeded(result)) return;
    if (result.outcome !== 'cancelled') this.failures.set(key, { at: Date.now(), result, output });
    throw new SetupFailure(result, isQuiet ? output : []);
  }
}

function firstLineOf(command: string): string {
  const [first = '', ...rest] = command.trim().split('\n');
  return rest.length > 0 ? `${first} …` : first;
}

function describe({ outcome, exitCode, error }: CommandResult): string {
  if (outcome === 'cancelled') return 'Cancelled during setup.';
  const cause =
    error ?? `It exited with code ${String(exitCode)}; its output says why. Fix that and try again.`;
  return `Setup failed, so nothing else ran. ${cause}`;
}
