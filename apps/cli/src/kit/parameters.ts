import { parseDuration } from '@countersign/core';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';

/** An argument or option, with the type of its value. */
export interface Parameter<Value> {
  /** Returns the function that reads the value once the command line is parsed. */
  addTo(command: Command): () => Value;
}

export function argument(name: string, description: string): Parameter<string> {
  return positional(new Argument(`<${name}>`, description));
}

export function optionalArgument(name: string, description: string): Parameter<string | undefined> {
  return positional(new Argument(`[${name}]`, description));
}

export function choiceArgument<const Choice extends string>(
  name: string,
  description: string,
  choices: readonly Choice[],
): Parameter<Choice> {
  return positional(new Argument(`<${name}>`, description).choices(choices));
}

export function optionalChoiceArgument<const Choice extends string>(
  name: string,
  description: string,
  choices: readonly Choice[],
): Parameter<Choice | undefined> {
  return positional(new Argument(`[${name}]`, description).choices(choices));
}

export function remainingArguments(name: string, description: string): Parameter<string[]> {
  return positional(new Argument(`[${name}...]`, description));
}

/** True when given. A flag such as `--no-open` is the other way round. */
export function flag(flags: string, description: string): Parameter<boolean> {
  return named(new Option(flags, description), false);
}

/** `--NAME` or `--no-NAME`, and undefined when neither is given. */
export function toggle(name: string, on: string, off: string): Parameter<boolean | undefined> {
  return {
    addTo(command) {
      const read = named<boolean | undefined>(new Option(`--${name}`, on), undefined).addTo(command);
      command.option(`--no-${name}`, off);
      return read;
    },
  };
}

export function textOption(flags: string, description: string): Parameter<string | undefined> {
  return named(new Option(flags, description), undefined);
}

export function requiredOption(flags: string, description: string): Parameter<string> {
  return named(new Option(flags, description).makeOptionMandatory(), '');
}

export function integerOption(
  flags: string,
  description: string,
  { min, max }: { min: number; max: number },
): Parameter<number | undefined> {
  const option = new Option(flags, description).argParser((text) => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  });
  return named(option, undefined);
}

/** In milliseconds. */
export function durationOption(flags: string, description: string): Parameter<number | undefined> {
  const option = new Option(flags, description).argParser((text) => {
    const ms = parseDuration(text);
    if (ms) return ms;
    throw new InvalidArgumentError('Give a duration with a unit, such as 90s, 30m or 2h.');
  });
  return named(option, undefined);
}

/** One value of an API enum, in any letter case. */
export function choiceOption<const Choice extends string>(
  flags: string,
  description: string,
  choices: readonly Choice[],
): Parameter<Choice | undefined> {
  const option = withChoices(flags, description, choices).argParser((text) => parseChoice(text, choices));
  return named(option, undefined);
}

/** Values of an API enum. The option may be repeated, or given a list with commas. */
export function choicesOption<const Choice extends string>(
  flags: string,
  description: string,
  choices: readonly Choice[],
): Parameter<Choice[]> {
  return repeatable(withChoices(flags, description, choices), (text) => parseChoice(text, choices));
}

/** Codes such as NO_CHECKS, which the server validates. Repeated, or a list with commas. */
export function codesOption(flags: string, description: string): Parameter<string[]> {
  return repeatable(new Option(flags, description), toConstantCase);
}

/** It may be repeated. A comma is part of the value. */
export function textsOption(flags: string, description: string): Parameter<string[]> {
  const option = new Option(flags, description);
  option.argParser((text, earlier: string[] | undefined) => [...(earlier ?? []), text]);
  return named<string[]>(option, []);
}

function positional<Value>(definition: Argument): Parameter<Value> {
  return {
    addTo(command) {
      const index = command.registeredArguments.length;
      command.addArgument(definition);
      return () => command.processedArgs[index] as Value;
    },
  };
}

function named<Value>(option: Option, whenAbsent: Value): Parameter<Value> {
  return {
    addTo(command) {
      command.addOption(option);
      return () => (command.getOptionValue(option.attributeName()) as Value | undefined) ?? whenAbsent;
    },
  };
}

function repeatable<Item>(option: Option, parse: (text: string) => Item): Parameter<Item[]> {
  option.argParser((text, earlier: Item[] | undefined) => [
    ...(earlier ?? []),
    ...text.split(',').map(parse),
  ]);
  return named<Item[]>(option, []);
}

function withChoices(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices.map((choice) => choice.toLowerCase()));
}

function parseChoice<Choice extends string>(text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === toConstantCase(text));
  if (choice) return choice;
  throw new InvalidArgumentError(`Choose from: ${choices.join(', ').toLowerCase()}.`);
}

function toConstantCase(text: string): string {
  return text.trim().toUpperCase().replaceAll('-', '_');
}
