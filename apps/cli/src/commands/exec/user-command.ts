import { type ChildProcess, spawn } from 'node:child_process';
import { type Output, paint, shellWord, withSpinner } from '../../kit';
import { userEnvironment } from './user-environment';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const STDERR = 2;
/** The exit codes that a shell gives. */
const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;

interface Ending {
  exitCode: number | null;
  signal: string | null;
}

/**
 * Runs the command on the user's terminal, then `record`. Until that is done, a signal ends only the
 * command, so whatever it wrote always reaches a checkpoint.
 */
export async function runUserCommand(
  output: Output,
  command: [string, ...string[]],
  workspace: string,
  record: (result: Ending & { durationMs: number }) => Promise<unknown>,
): Promise<{ succeeded: boolean; interrupted: boolean }> {
  const [program, ...args] = command;
  output.tell(paint('dim', `$ ${command.map(shellWord).join(' ')}`));

  let interrupted = false;
  const passOn = (signal: NodeJS.Signals): void => {
    interrupted = true;
    // A terminal has sent Ctrl-C to the command already, and many agents take a second one for "quit".
    if (signal !== 'SIGINT' || !hasTerminal()) child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  const startedAt = performance.now();
  const child = spawn(program, args, {
    cwd: workspace,
    env: { ...userEnvironment(process.env), PWD: workspace },
    stdio: ['inherit', output.json ? STDERR : 'inherit', 'inherit'],
  });
  try {
    const ending = await endingOf(child, output);
    const durationMs = Math.round(performance.now() - startedAt);
    await withSpinner(output, 'Taking a checkpoint', () => record({ ...ending, durationMs }));
    if (ending.signal) output.warn(`The command was ended by ${ending.signal}.`);
    else if (ending.exitCode !== 0) output.warn(`The command exited with ${String(ending.exitCode)}.`);
    return { succeeded: ending.exitCode === 0, interrupted };
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  }
}

function endingOf(child: ChildProcess, output: Output): Promise<Ending> {
  return new Promise((resolve) => {
    child.once('exit', (exitCode, signal) => resolve({ exitCode, signal }));
    child.once('error', (error: NodeJS.ErrnoException) => {
      const isMissing = error.code === 'ENOENT';
      const cause = isMissing
        ? 'was not found. For pipes or &&, use: -- sh -c "..."'
        : `cannot be run (${error.code ?? error.message}).`;
      output.warn(`${shellWord(child.spawnfile)} ${cause}`);
      resolve({ exitCode: isMissing ? NOT_FOUND : NOT_EXECUTABLE, signal: null });
    });
  });
}

function hasTerminal(): boolean {
  return [process.stdin, process.stdout, process.stderr].some((stream) => stream.isTTY);
}
