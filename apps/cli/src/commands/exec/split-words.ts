import { CountersignError } from '@countersign/core';

interface ExecWords {
  prompt: string | undefined;
  command: [string, ...string[]];
}

/** Commander drops the `--`, so its place is taken from the raw arguments. */
export function splitWords(words: string[], rawArguments: string[]): ExecWords {
  const separator = rawArguments.indexOf('--');
  const [program, ...args] = separator === -1 ? [] : rawArguments.slice(separator + 1);
  if (!program) {
    throw new CountersignError(
      'BAD_INPUT',
      'Name the command after --, as in: countersign exec "PROMPT" -- COMMAND',
    );
  }
  const [prompt, surplus] = words.slice(0, -1 - args.length);
  if (surplus !== undefined) {
    throw new CountersignError(
      'BAD_INPUT',
      'Put the prompt in quotes, as in: countersign exec "Fix the bug" -- COMMAND',
    );
  }
  return { prompt, command: [program, ...args] };
}
