import { CountersignError } from '../errors';

/** The statuses that each status may become. One with none is final. */
export type TransitionTable<Status extends string> = Readonly<Record<Status, readonly Status[]>>;

export function statusInWords(status: string): string {
  return status.toLowerCase().replaceAll('_', ' ');
}

export function isFinal<Status extends string>(table: TransitionTable<Status>, status: Status): boolean {
  return table[status].length === 0;
}

/** Returns `to`, so that a status is only ever assigned through its table. */
export function transition<Status extends string>(
  table: TransitionTable<Status>,
  subject: string,
  from: Status,
  to: Status,
): Status {
  if (table[from].includes(to)) return to;
  throw new CountersignError(
    'CONFLICT',
    `${subject} is ${statusInWords(from)}, so it cannot become ${statusInWords(to)}. Look at its present state first.`,
  );
}
