import { CountersignError } from '@countersign/core';
import { type CommandResult, type RunControls, succeeded } from '../commands';
import { type Preparation, prepareDirectory } from './preparation';

/** An install has a limit of its own: a check's is sized for the check. */
const SETUP_TIMEOUT_MS = 30 * 60_000;

export class SetupFailure extends CountersignError {
  constructor(readonly result: CommandResult) {
    super('UNAVAILABLE', describe(result));
  }
}

/** Prepares a check's checkout. Setup's output would bury the check's, so it is shown only if setup fails. */
export async function prepareQuietly(
  projectDirectory: string,
  preparation: Preparation,
  controls: RunControls,
): Promise<void> {
  const { setup } = preparation.config;
  if (setup) controls.onOutput('stdout', controls.redactor.redact(`Running setup: ${firstLineOf(setup)}\n`));
  const output: Parameters<RunControls['onOutput']>[] = [];
  const result = await prepareDirectory(projectDirectory, preparation, {
    ...controls,
    timeoutMs: Math.max(SETUP_TIMEOUT_MS, controls.timeoutMs),
    onOutput: (...piece) => output.push(piece),
  });
  if (succeeded(result)) return;
  for (const piece of output) controls.onOutput(...piece);
  throw new SetupFailure(result);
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
