import type { CommandDescription, FlagDescription } from '../../../kit';

interface Suggestion {
  word: string;
  description: string;
}

/** What can be typed after one command. */
export interface Place {
  /** Such as `countersign session diff`. */
  path: string;
  /** Subcommands, and the choices of arguments. */
  words: Suggestion[];
  takesFiles: boolean;
  flags: FlagDescription[];
}

export const PROGRAM = 'countersign';

export function placesOf(commands: CommandDescription[]): Place[] {
  const serveFlags = commands.find(({ path }) => path === 'serve')?.flags ?? [];
  return commands.map((command) => ({
    path: `${PROGRAM} ${command.path}`.trim(),
    words: [
      ...command.subcommands.map(({ name, summary }) => ({ word: name, description: summary })),
      ...command.arguments.flatMap(({ name, choices }) =>
        (choices ?? []).map((word) => ({ word, description: name })),
      ),
    ],
    takesFiles: command.arguments.some(({ name, variadic }) => variadic || namesPath(name)),
    // No command means `serve`.
    flags: command.path === '' ? distinct([...command.flags, ...serveFlags]) : command.flags,
  }));
}

export type ValueKind = 'choice' | 'folder' | 'file' | 'text';

export function valueKindOf({ value, choices }: FlagDescription): ValueKind {
  if (choices) return 'choice';
  if (value === 'dir') return 'folder';
  return namesPath(value ?? '') ? 'file' : 'text';
}

export function spellingsOf({ long, short }: FlagDescription): string[] {
  return short ? [long, short] : [long];
}

function namesPath(name: string): boolean {
  return /\b(?:file|dir)\b/i.test(name);
}

function distinct(flags: FlagDescription[]): FlagDescription[] {
  return [...new Map(flags.map((flag) => [flag.long, flag])).values()];
}
