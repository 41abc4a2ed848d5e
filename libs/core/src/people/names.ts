import { CountersignError } from '../errors';

/** No space, bracket or look-alike letter, so that a name cannot pass for another person's or an agent's. */
const NAME = /^[a-z0-9][a-z0-9._@+-]{0,63}$/;
/** What the journal calls those who have no account. */
const RESERVED = ['operator', 'countersign', 'orchestrator'];

export const PASSWORD_LENGTH = { min: 12, max: 1024 };

export function normalPersonName(typed: string): string {
  return typed.trim().toLowerCase();
}

export function isPersonName(name: string): boolean {
  return NAME.test(name);
}

export function requirePersonName(typed: string): string {
  const name = normalPersonName(typed);
  if (!isPersonName(name)) {
    const message =
      'A name is up to 64 of a-z, 0-9 and . _ - + @, and starts with a letter or digit. An email address will do.';
    throw new CountersignError('BAD_INPUT', message);
  }
  if (RESERVED.includes(name))
    throw new CountersignError('BAD_INPUT', `The name ${name} is reserved. Choose another.`);
  return name;
}

export function requireSoundPassword(password: string, name: string): void {
  const { min, max } = PASSWORD_LENGTH;
  if (password.length < min || password.length > max) {
    const message = `A password has ${min} to ${max} characters, and this one has ${password.length}. A few unrelated words make a good one.`;
    throw new CountersignError('BAD_INPUT', message);
  }
  if (normalPersonName(password) === name || new Set(password).size < 4)
    throw new CountersignError('BAD_INPUT', 'That password is too easy to guess. Choose another.');
}
