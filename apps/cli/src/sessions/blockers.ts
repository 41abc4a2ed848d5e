import type { Session } from './find';

type Blocker = Session['blockers'][number];

/** The blockers that would still stand after an approval with these waivers, and that landing again cannot clear. */
export function standingAgainst(blockers: Blocker[], waived: string[] = []): Blocker[] {
  return blockers.filter(
    ({ code, stage, nature, waivable }) =>
      stage !== 'APPROVAL' && nature !== 'OBSTACLE' && !(waivable && waived.includes(code)),
  );
}

/** Whether more than a person's say is missing. A failed check counts even when it may be waived. */
export function needsMoreWork(blockers: Blocker[]): boolean {
  return blockers.some(({ blocksCompletion, nature }) => blocksCompletion && nature !== 'RISK');
}
