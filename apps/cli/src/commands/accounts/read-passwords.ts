import { text } from 'node:stream/consumers';
import type { ChangePasswordInput } from '@countersign/api';
import { CountersignError } from '@countersign/core';
import type { Output } from '../../kit';
import { Interrupted } from '../../kit/exit-codes';

/** Never from arguments, which the shell's history and the process list keep. */
export async function readPasswords(output: Output): Promise<ChangePasswordInput> {
  if (!output.interactive) {
    const [currentPassword, newPassword] = (await text(process.stdin)).split(/\r?\n/);
    if (currentPassword && newPassword) return { currentPassword, newPassword };
    const message = 'Give two lines on standard input: the current password, then the new one.';
    throw new CountersignError('BAD_INPUT', message);
  }
  const currentPassword = await ask('Current password');
  const newPassword = await ask('New password');
  if (newPassword === (await ask('New password, again'))) return { currentPassword, newPassword };
  throw new CountersignError('BAD_INPUT', 'The two differ, so nothing was changed. Try again.');
}

async function ask(message: string): Promise<string> {
  const { password } = await import('@clack/prompts');
  const answer = await password({ message, output: process.stderr });
  if (typeof answer === 'string') return answer;
  throw new Interrupted('Cancelled, so nothing was changed.');
}
