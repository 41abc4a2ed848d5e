import type { Blocker } from '@countersign/api';

/** An approval removes the first. The others are what an earlier landing met, and the next may not. */
const NOT_ABOUT_THE_WORK = ['NOT_APPROVED', 'TARGET_BUSY', 'COMMIT_FAILED'];

/** The blockers that would still stand against the work after an approval with these waivers. */
export function standingAgainst(blockers: Blocker[], waived: string[] = []): Blocker[] {
  return blockers.filter(
    ({ code, waivable }) => !NOT_ABOUT_THE_WORK.includes(code) && !(waivable && waived.includes(code)),
  );
}

/** Whether more than a person's say is missing. A failed check counts even when it may be waived. */
export function needsMoreWork(blockers: Blocker[]): boolean {
  return standingAgainst(blockers).some(({ code, waivable }) =>
    waivable ? code === 'CHECK_FAILS_ON_BASE' : code !== 'NO_CHANGES',
  );
}
