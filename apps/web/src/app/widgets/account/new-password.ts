import { ApiError } from '../../data/api-error';

export const PASSWORD_HINT = 'At least 12 characters. A few unrelated words make a good one.';

export function confirmed(password: string, again: string): string {
  if (password === again) return password;
  throw new ApiError('BAD_INPUT', 'The two passwords differ. Type them again.');
}
