import { CountersignError } from '@countersign/core';
import { Interrupted } from './exit-codes';
import type { Output } from './output';
import { render } from './text';

/** Returns only when the user has agreed. Enter alone declines. */
export async function requireConfirmation(output: Output, question: string): Promise<void> {
  if (!output.interactive) {
    throw new CountersignError('BAD_INPUT', 'There is no terminal to confirm on. Add --yes to go ahead.');
  }
  const { confirm } = await import('@clack/prompts');
  const answer = await confirm({
    message: render(question, false),
    initialValue: false,
    output: process.stderr,
  });
  if (answer !== true) throw new Interrupted('Not confirmed, so nothing was done.');
}
