import { Command, CommanderError } from 'commander';
import { commandsFor } from './commands/load';
import { addExamples, type CommandEntry, type Perform } from './kit/command';
import { describeFailure, EXIT, type ExitCode } from './kit/exit-codes';
import { Output } from './kit/output';
import { version } from './serve/installation';

const PROGRAM_FLAGS = ['-h', '--help', '-V', '--version'];

export async function runProgram(args: string[]): Promise<ExitCode> {
  const output = new Output(asksForJson(args));
  let exitCode: ExitCode = EXIT.done;
  const line = withCommandFirst(args);
  const program = createProgram(version(), await commandsFor(line[0]), async (action) => {
    const outcome = await action(output);
    output.finish(outcome);
    exitCode = outcome.exitCode ?? EXIT.done;
  });
  try {
    await program.parseAsync(line, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
    const failure = describeFailure(error);
    output.fail(failure);
    if (error instanceof CommanderError && error.code !== 'commander.help') {
      output.tell(`For usage and examples: ${commandPath(program, args)} --help`);
    }
    return failure.exitCode;
  }
}

export function createProgram(
  programVersion: string,
  commands: Record<string, CommandEntry[]>,
  perform: Perform,
): Command {
  const program = new Command('countersign')
    .description(
      'Has any agent work in an isolated checkout, and lands exactly what was checked and approved.',
    )
    .version(programVersion)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      // Usage errors are reported like any other, so that `--json` covers them.
      outputError: () => undefined,
    });
  for (const [heading, entries] of Object.entries(commands)) {
    program.commandsGroup(`${heading}:`);
    for (const entry of entries) entry.register(program, perform);
  }
  program.helpCommand('help [command]', 'Show the help of a command');
  addExamples(program, ['', 'demo', 'exec "Format the code" -- npx prettier --write .', 'land 3f2a9c1e']);
  return program;
}

/** Decided before parsing, which may fail. What follows `--` belongs to the user's own command. */
function asksForJson(args: string[]): boolean {
  const end = args.indexOf('--');
  return (end === -1 ? args : args.slice(0, end)).includes('--json');
}

/** No command means `serve`. Commander's own default would take a misspelt command for serve's argument. */
export function withCommandFirst(args: string[]): string[] {
  const [first, ...rest] = args;
  if (first === '--json') return moveJsonAfterCommand(withCommandFirst(rest));
  const namesCommand = first !== undefined && (!first.startsWith('-') || PROGRAM_FLAGS.includes(first));
  return namesCommand ? args : ['serve', ...args];
}

function moveJsonAfterCommand(args: string[]): string[] {
  const end = args.indexOf('--');
  return args.toSpliced(end === -1 ? args.length : end, 0, '--json');
}

function commandPath(parent: Command, [name, ...rest]: string[]): string {
  const child = parent.commands.find((command) => command.name() === name);
  return child ? `${parent.name()} ${commandPath(child, rest)}` : parent.name();
}
