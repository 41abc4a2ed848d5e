import type { Argument, Command, Option } from 'commander';
import { examplesOf } from './command';
import type { Parameter } from './parameters';

export interface ArgumentDescription {
  name: string;
  required: boolean;
  variadic: boolean;
  choices: string[] | null;
}

export interface FlagDescription {
  long: string;
  short: string | null;
  /** What the help calls its value, such as `dir`. Null when it takes none. */
  value: string | null;
  required: boolean;
  choices: string[] | null;
  description: string;
}

export interface CommandDescription {
  /** Such as `session diff`. Empty for the program itself. */
  path: string;
  summary: string;
  subcommands: { name: string; summary: string }[];
  arguments: ArgumentDescription[];
  flags: FlagDescription[];
  examples: string[];
}

/** Gives a command the description of the whole program. It adds nothing to the command line. */
export const everyCommand: Parameter<CommandDescription[]> = {
  addTo: (command) => () => describeCommands(rootOf(command)),
};

/** A command and all below it, parents first. */
export function describeCommands(command: Command, names: string[] = []): CommandDescription[] {
  const help = command.createHelp();
  const described: CommandDescription = {
    path: names.join(' '),
    summary: summaryOf(command),
    subcommands: command.commands.map((child) => ({ name: child.name(), summary: summaryOf(child) })),
    arguments: command.registeredArguments.map(describeArgument),
    flags: help.visibleOptions(command).map(describeFlag),
    examples: examplesOf(command),
  };
  return [
    described,
    ...command.commands.flatMap((child) => describeCommands(child, [...names, child.name()])),
  ];
}

function rootOf(command: Command): Command {
  return command.parent ? rootOf(command.parent) : command;
}

function summaryOf(command: Command): string {
  return command.summary() || command.description();
}

function describeArgument(argument: Argument): ArgumentDescription {
  const { required, variadic, argChoices } = argument;
  return { name: argument.name(), required, variadic, choices: argChoices ?? null };
}

function describeFlag({ flags, long, short, mandatory, argChoices, description }: Option): FlagDescription {
  return {
    long: long ?? flags,
    short: short ?? null,
    value: /[<[](.+)[>\]]/.exec(flags)?.[1] ?? null,
    required: mandatory,
    choices: argChoices ?? null,
    description,
  };
}
