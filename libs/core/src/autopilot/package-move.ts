import type { NextStep } from '../sessions/gate';
import type { SessionStatus } from '../sessions/statuses';
import { listOf, plural } from '../text';
import type { PackageSettings } from './definition';
import { holdFor, type Hold } from './holds';
import { chunksOfStop, keysBeforeStop, type QueuedChunk } from './queue';
import { isAtWork, isClosed, type WorkPackageStatus } from './statuses';
import type { Stop } from './stops';

export interface FinalReviewFacts {
  status: SessionStatus;
  nextStep: NextStep;
  /** Names its base, its tree and the blockers that an approval would waive. */
  content: string;
  /** Set while changes are requested, and empty when no reason was given. */
  request: string | null;
  /** Describes a conflict, or a failed check or hook. */
  failure: string | null;
  /** An agent is at work on a follow-up in it. */
  isFollowingUp: boolean;
  /** A chunk was undone or brought back on the package's branch after it opened. */
  isOutdated: boolean;
}

/** What people and faults have set on a package. */
export interface PackageControls {
  passedStops: string[];
  paused: boolean;
  /** No more chunks start: what is done goes to the final review. */
  finishing: boolean;
  /** The operator wrote "commit this". */
  closeRequested: boolean;
  /** Why the last final review came to nothing. */
  declined: string | null;
  fault: string | null;
}

export interface PackageFacts extends PackageControls {
  status: WorkPackageStatus;
  settings: Pick<PackageSettings, 'stopAfter' | 'maxParallel'>;
  /** Without those that are set aside. One that was undone counts as CANCELLED. */
  chunks: readonly QueuedChunk[];
  /** Which budget is used up. */
  exhausted: string | null;
  /** `hasChunk`: a chunk of this package is to mend it. */
  blockingDebt: readonly { id: string; text: string; hasChunk: boolean }[];
  review: FinalReviewFacts | null;
}

export interface Rest {
  move: 'REST';
  status: 'ACTIVE' | 'WAITING' | 'IN_REVIEW';
  stops: Stop[];
  /** Why it is not running. */
  reason: string | null;
}

export type PackageMove =
  | { move: 'START'; key: string }
  | { move: 'HOLD'; key: string; hold: Hold }
  | { move: 'OPEN_REVIEW' | 'CHECK_REVIEW' | 'COMPLETE' }
  /** Ends the final review. `request` becomes a chunk. */
  | { move: 'REOPEN'; request: string | null; declined: string | null }
  | Rest;

/** What a live package does once none of its chunks can move. */
export function nextPackageMove(facts: PackageFacts): PackageMove {
  if (facts.review?.status === 'LANDED' || facts.review?.status === 'REVERTED') return { move: 'COMPLETE' };
  if (facts.fault !== null) return restOnFault(facts.fault);
  if (facts.review) return reviewMove(facts, facts.review);
  if (facts.paused) return { ...rest('WAITING', []), reason: 'It is paused.' };

  const { chunks, finishing, exhausted } = facts;
  const stops = queueStops(facts);
  const move = finishing || exhausted !== null ? null : queueMove(facts, stops);
  if (move) return move;
  if (chunks.some(isAtWork) && exhausted === null) return rest('ACTIVE', stops);
  if (stops.length > 0) return rest('WAITING', stops);
  if (finishing || chunks.every(isClosed)) return closingMove(facts);
  const blocked = chunks.filter(({ status }) => status === 'BLOCKED').map(({ definition }) => definition.key);
  return { ...rest('WAITING', []), reason: `A person must decide on ${listOf(blocked)}.` };
}

export function restOnFault(fault: string): Rest {
  return rest('WAITING', [{ kind: 'FAULT', subject: fault, reason: fault }]);
}

function queueStops({
  chunks,
  settings,
  passedStops,
  finishing,
  exhausted,
  blockingDebt,
}: PackageFacts): Stop[] {
  const isReached = (name: string): boolean => {
    const own = chunksOfStop(chunks, name);
    return own.length > 0 && own.every(isClosed);
  };
  const backlog = finishing ? [] : chunks.filter(({ status }) => status === 'BACKLOG');
  const hasBacklog = backlog.length > 0;
  // With nothing of the plan left to start, the final review is the stop.
  const chosen = backlog.some(({ origin }) => origin === 'PLANNED')
    ? settings.stopAfter.filter((name) => !passedStops.includes(name) && isReached(name))
    : [];

  const stops: Stop[] = blockingDebt
    .filter(({ hasChunk }) => !hasChunk || finishing)
    .map(({ id, text }) => ({ kind: 'DEBT', subject: id, reason: `Blocking debt holds the queue: ${text}` }));
  if (chosen.length > 0) {
    const reason = `It has reached the stop after ${listOf(chosen)}.`;
    stops.push({ kind: 'CHOSEN_STOP', subject: JSON.stringify(chosen), reason });
  }
  if (exhausted !== null && (hasBacklog || chunks.some(isAtWork))) {
    stops.push({ kind: 'BUDGET', subject: '', reason: `Its budget is used up: ${exhausted}.` });
  }
  return stops;
}

function queueMove(
  { chunks, settings, passedStops, blockingDebt }: PackageFacts,
  stops: readonly Stop[],
): PackageMove | null {
  const statusOf = new Map(chunks.map(({ definition, status }) => [definition.key, status]));
  const backlog = chunks.filter(({ status }) => status === 'BACKLOG');
  for (const { definition } of backlog) {
    const skipped = definition.dependsOn.filter((key) => statusOf.get(key) === 'CANCELLED');
    if (skipped.length === 0) continue;
    const summary = `It depends on ${listOf(skipped)}, which was skipped or undone. A retry starts it all the same.`;
    return { move: 'HOLD', key: definition.key, hold: holdFor('DEPENDENCY_SKIPPED', summary) };
  }
  const beforeStop = keysBeforeStop(
    chunks,
    settings.stopAfter.filter((name) => !passedStops.includes(name)),
  );
  const ready = backlog.filter(
    ({ definition, origin }) =>
      definition.dependsOn.every((key) => statusOf.get(key) === 'DONE') &&
      (origin !== 'PLANNED' || beforeStop.has(definition.key)),
  );
  const hasRoom =
    chunks.filter(isAtWork).length < settings.maxParallel &&
    !stops.some(({ kind }) => kind === 'CHOSEN_STOP');
  const next =
    ready.find(({ origin }) => origin === 'EMERGENCY') ??
    ready.find(({ origin }) => hasRoom && (blockingDebt.length === 0 || origin === 'DEBT'));
  return next ? { move: 'START', key: next.definition.key } : null;
}

function closingMove({ chunks, declined }: PackageFacts): PackageMove {
  const reason = chunks.some(({ status }) => status === 'DONE')
    ? declined
    : 'No chunk is done, so there is nothing to review.';
  return reason === null
    ? { move: 'OPEN_REVIEW' }
    : rest('WAITING', [{ kind: 'NO_REVIEW', subject: reason, reason }]);
}

function reviewMove(facts: PackageFacts, review: FinalReviewFacts): PackageMove {
  const { status, nextStep, request } = review;
  if (status === 'LANDING') return rest('IN_REVIEW', []);
  if (status !== 'OPEN')
    return { move: 'REOPEN', request: null, declined: 'The final review ended without a landing.' };
  if (request === '')
    return { move: 'REOPEN', request: null, declined: 'Changes were requested in the final review.' };
  // An early finish leaves blocked chunks behind, and an answer may since have put one back to work.
  const hasChunksToDo = facts.finishing ? facts.chunks.some(isAtWork) : !facts.chunks.every(isClosed);
  if (request !== null || hasChunksToDo || review.isOutdated || facts.blockingDebt.length > 0)
    return { move: 'REOPEN', request, declined: null };
  const isNew = facts.status !== 'IN_REVIEW';
  if (nextStep === 'RUN_CHECKS' && (isNew || facts.closeRequested) && !review.isFollowingUp)
    return { move: 'CHECK_REVIEW' };
  if (nextStep === 'WAIT' && isNew) return rest('ACTIVE', []);
  return { ...rest('IN_REVIEW', reviewStops(facts, review)), reason: 'It waits for the final review.' };
}

function reviewStops(
  { closeRequested }: PackageFacts,
  { nextStep, content, failure, isFollowingUp }: FinalReviewFacts,
): Stop[] {
  if (isFollowingUp || nextStep === 'WAIT') return [];
  if (failure !== null)
    return [{ kind: 'REVIEW_BLOCKED', subject: content, reason: `Its branch cannot land. ${failure}` }];
  return closeRequested && (nextStep === 'APPROVE' || nextStep === 'LAND')
    ? [{ kind: 'CLOSE_COMMIT', subject: content, reason: 'You asked to commit the reviewed work.' }]
    : [];
}

function rest(status: Rest['status'], stops: Stop[]): Rest {
  return { move: 'REST', status, stops, reason: stops.map(({ reason }) => reason).join(' ') || null };
}

/** What the journal says when a package comes to rest in another way than `before`. */
export function eventOfRest(
  before: PackageFacts['status'],
  { status, reason }: Rest,
  chunks: readonly { status: string }[],
): { type: `package.${'active' | 'stopped' | 'finished' | 'in_review'}`; summary: string } {
  if (status === 'ACTIVE')
    return { type: 'package.active', summary: `Autopilot is at work. ${reason ?? ''}`.trim() };
  if (status === 'WAITING') return { type: 'package.stopped', summary: `Autopilot stopped. ${reason ?? ''}` };
  // Only the first is news. Once they have approved, a person must not hear that the review is theirs.
  if (before === 'IN_REVIEW')
    return { type: 'package.in_review', summary: reason ?? 'The final review goes on.' };
  const done = plural(chunks.filter((chunk) => chunk.status === 'DONE').length, 'chunk');
  return {
    type: 'package.finished',
    summary: `Autopilot finished with ${done} done. The final review is yours.`,
  };
}
