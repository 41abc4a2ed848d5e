import { CountersignError } from '@countersign/core';
import { Interrupted } from './exit-codes';
import type { Output } from './output';
import { render } from './text';

/** Returns only when the user has agreed. Enter alone declines. */
export async function requireConfirmation(output: Output, question: string): Promise<void> {
  if (!output.interactive) {
    throw new CountersignError('BAD_INPUT', 'There is no terminal to confirm on. Add --yes to go ahead.');
  }
  if (!(await agrees(output, question))) throw new Interrupted('Not confirmed, so nothing was done.');
}

/** For an offer, which can be declined without ending the command. With no terminal, it is declined. */
export async function agrees(output: Output, question: string): Promise<boolean> {
  if (!output.interactive) return false;
  const { confirm } = await import('@clack/prompts');
  const answer = await confirm({
    message: render(question, false),
    initialValue: false,
    output: process.stderr,
  });
  if (typeof answer === 'symbol') throw new Interrupted('Not confirmed, so nothing was done.');
  return answer;
}
