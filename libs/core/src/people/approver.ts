import { listOf } from '../text';

/** A person who asked for a change, or edited it. */
export interface Requester {
  id: string;
  name: string;
}

/** Under `approver: another`. Someone without an account could be anyone, a requester too. */
export function isAnotherPerson(personId: string | null, requesters: readonly Requester[]): boolean {
  return personId !== null && requesters.every(({ id }) => id !== personId);
}

export function whoMustApprove(requesters: readonly Requester[]): string {
  const others =
    requesters.length === 0
      ? ''
      : `, other than ${listOf(requesters.map(({ name }) => name))}, who asked for it or edited it`;
  return `This project needs the approval of someone with an account${others}.`;
}
