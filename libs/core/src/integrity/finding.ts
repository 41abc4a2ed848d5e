import type { FlagCode } from '../sessions/flag-kinds';

/** One hit of a rule. Its message names no line, so that it stays the same when the code around it moves. */
export interface Finding {
  code: FlagCode;
  message: string;
  path: string;
  line: number | null;
}

/** Removes and returns the first match, so that each item accounts for only one other. */
export function take<T>(pool: T[], matches: (item: T) => boolean): T | undefined {
  const index = pool.findIndex(matches);
  return index === -1 ? undefined : pool.splice(index, 1)[0];
}
