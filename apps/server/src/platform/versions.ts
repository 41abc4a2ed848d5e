import { createHash } from 'node:crypto';
import { CountersignError } from '@countersign/core';

/** For a row that counts no versions: a digest of what can be edited. */
export function versionOf(...values: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 16);
}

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
