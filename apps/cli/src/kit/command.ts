import { type Command, Option } from 'commander';
import type { ExitCode } from './exit-codes';
import type { Output } from './output';
import type { Parameter } from './parameters';
import type { Line } from './text';

/** What a command returns. It never prints its own result, so `--json` holds for every command alike. */
export interface Outcome {
  /** Printed with `--json`, in the API's field names. */
  value: unknown;
  /** Printed without it. */
  lines: Line[];
  exitCode?: ExitCode;
}

type Parameters = Record<string, Parameter<unknown>>;
type Input<Declared extends Parameters> = {
  [Key in keyof Declared]: Declared[Key] extends Parameter<infer Value> ? Value : never;
};

interface CommandDefinition<Declared extends Parameters> {
  name: string;
  summary: string;
  details?: string;
  usage?: string;
  /** Without the leading `countersign`. */
  examples: [string, ...string[]];
  /** Arguments count in the order in which they are written here. */
  parameters: Declared;
  run(input: Input<Declared>, output: Output): Promise<Outcome>;
}

/** Runs a command's action and reports its outcome. */
export type Perform = (action: (output: Output) => Promise<Outcome>) => Promise<void>;

export interface CommandEntry {
  examples: [string, ...string[]];
  register(parent: Command, perform: Perform): void;
}

export function defineCommand<Declared extends Parameters>(
  definition: CommandDefinition<Declared>,
): CommandEntry {
  const { name, summary, details, usage, examples, parameters } = definition;
  return {
    examples,
    register(parent, perform) {
      const command = parent.command(name).summary(summary);
      command.description(details ? `${summary}.\n\n${details}` : `${summary}.`);
      if (usage) command.usage(usage);
      const readers = Object.entries(parameters).map(([key, each]) => [key, each.addTo(command)] as const);
      command.option('--json', 'print one JSON value on standard output');
      addExamples(command, examples);
      command.action(() => {
        const input = Object.fromEntries(readers.map(([key, read]) => [key, read()])) as Input<Declared>;
        return perform((output) => definition.run(input, output));
      });
    },
  };
}

/** The NOUN of `countersign NOUN VERB`. */
export function defineGroup(
  name: string,
  summary: string,
  members: [CommandEntry, ...CommandEntry[]],
): CommandEntry {
  return {
    examples: members[0].examples,
    register(parent, perform) {
      const group = parent.command(name).summary(summary).description(`${summary}.`);
      group.addOption(new Option('--json').hideHelp());
      for (const member of members) member.register(group, perform);
      addExamples(
        group,
        members.map((member) => member.examples[0]),
      );
    },
  };
}

const EXAMPLES = new WeakMap<Command, string[]>();

export function examplesOf(command: Command): string[] {
  return EXAMPLES.get(command) ?? [];
}

export function addExamples(command: Command, examples: string[]): void {
  EXAMPLES.set(command, examples);
  const lines = examples.map((example) => `  countersign ${example}`.trimEnd());
  command.addHelpText('after', ['', 'Examples:', ...lines].join('\n'));
}
