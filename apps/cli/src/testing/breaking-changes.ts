import type { ArgumentDescription, CommandDescription, FlagDescription } from '../kit/command-tree';

type Flag = Omit<FlagDescription, 'description'>;
export type Command = Pick<CommandDescription, 'path' | 'arguments'> & { flags: Flag[] };

/** What would make a command line fail that worked before, each as a sentence. */
export function findBreakingCommands(before: Command[], now: Command[]): string[] {
  return before.flatMap((old) => {
    const present = now.find(({ path }) => path === old.path);
    const faults = present
      ? [...inArguments(old.arguments, present.arguments), ...inFlags(old.flags, present.flags)]
      : ['it was removed'];
    return faults.map((fault) => `${`countersign ${old.path}`.trim()}: ${fault}.`);
  });
}

function inArguments(before: ArgumentDescription[], now: ArgumentDescription[]): string[] {
  const changed = before.flatMap((old, index) => {
    const present = now[index];
    if (!present) return [`<${old.name}> was removed`];
    const moved = now.findIndex(({ name }) => name === old.name);
    return [
      ...(moved !== -1 && moved !== index ? [`<${old.name}> has moved`] : []),
      ...(old.variadic && !present.variadic ? [`<${old.name}> takes only one value`] : []),
      ...lostChoices(`<${old.name}>`, old.choices, present.choices),
    ];
  });
  const required = now.filter((present, index) => present.required && !before[index]?.required);
  return [...changed, ...required.map(({ name }) => `<${name}> has become required`)];
}

function inFlags(before: Flag[], now: Flag[]): string[] {
  const changed = before.flatMap(({ long, short, value, choices }) => {
    const present = now.find((flag) => flag.long === long);
    if (!present) return [`${long} was removed`];
    return [
      ...(short && present.short !== short ? [`${short} no longer stands for ${long}`] : []),
      ...(!value === !present.value ? [] : [`${long} ${value ? 'no longer takes' : 'now takes'} a value`]),
      ...lostChoices(long, choices, present.choices),
    ];
  });
  const required = now.filter(
    ({ long, required }) => required && !before.find((old) => old.long === long)?.required,
  );
  return [...changed, ...required.map(({ long }) => `${long} has become required`)];
}

function lostChoices(subject: string, before: string[] | null, now: string[] | null): string[] {
  if (now === null) return [];
  if (before === null) return [`${subject} no longer takes any value`];
  return before
    .filter((choice) => !now.includes(choice))
    .map((choice) => `${subject} no longer takes ${choice}`);
}
