import { CountersignError } from '@countersign/core';

/** An edit names the version that it began from. A caller that names none edits whatever is there. */
export function requireVersion<Version extends string | number>(
  what: string,
  present: Version,
  seen: Version | null | undefined,
): void {
  if ((seen ?? present) === present) return;
  throw new CountersignError(
    'STALE',
    `${what} has changed since you read it. Read it again, and redo your edit.`,
  );
}
