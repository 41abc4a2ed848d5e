import type { TransitionTable } from './transitions';

export type SessionStatus = 'OPEN' | 'LANDING' | 'LANDED' | 'COMPLETED' | 'FAILED' | 'CANCELLED' | 'REVERTED';

export const SESSION_TRANSITIONS: TransitionTable<SessionStatus> = {
  OPEN: ['LANDING', 'COMPLETED', 'FAILED', 'CANCELLED'],
  LANDING: ['LANDED', 'OPEN'],
  LANDED: ['REVERTED'],
  COMPLETED: [],
  FAILED: [],
  CANCELLED: [],
  // Once its undo is undone.
  REVERTED: ['LANDED'],
};

export function hasEnded(status: SessionStatus): boolean {
  return status !== 'OPEN' && status !== 'LANDING';
}

export type CheckpointKind = 'START' | 'CHANGES' | 'WORKSPACE' | 'RESTORE' | 'MERGE' | 'HOOKS' | 'UNDO';

export type ValidationKind = 'CHECK' | 'HOOKS' | 'COMMAND' | 'BASELINE' | 'PROOF' | 'SETUP';

/** How the tree of a BASELINE differs from the plain base. */
export type BaselineVariant = 'OLD_TESTS' | 'CONTROL' | 'BASE_CONTROL';

export type ValidationStatus =
  'QUEUED' | 'RUNNING' | 'PASSED' | 'FAILED' | 'TIMED_OUT' | 'CANCELLED' | 'STALE' | 'ERROR';

export const VALIDATION_TRANSITIONS: TransitionTable<ValidationStatus> = {
  // Straight to PASSED when an earlier pass is reused.
  QUEUED: ['RUNNING', 'PASSED', 'CANCELLED', 'ERROR'],
  // Back to QUEUED when its worker died.
  RUNNING: ['PASSED', 'FAILED', 'TIMED_OUT', 'CANCELLED', 'STALE', 'ERROR', 'QUEUED'],
  PASSED: [],
  FAILED: [],
  TIMED_OUT: [],
  CANCELLED: [],
  STALE: [],
  ERROR: [],
};

export function isUnderWay(status: ValidationStatus | null): boolean {
  return status === 'QUEUED' || status === 'RUNNING';
}

export type QuestionStatus = 'OPEN' | 'ANSWERED' | 'EXPIRED' | 'WITHDRAWN';

export const QUESTION_TRANSITIONS: TransitionTable<QuestionStatus> = {
  OPEN: ['ANSWERED', 'EXPIRED', 'WITHDRAWN'],
  ANSWERED: [],
  EXPIRED: [],
  WITHDRAWN: [],
};

/**
 * MOVING: the intent is on record and the target branch may be changing. PROPOSED: it has left the queue, to land
 * through a pull request.
 */
export type LandingStatus = 'QUEUED' | 'MOVING' | 'PROPOSED' | 'LANDED' | 'STOPPED';

export const LANDING_TRANSITIONS: TransitionTable<LandingStatus> = {
  QUEUED: ['MOVING', 'PROPOSED', 'STOPPED'],
  PROPOSED: ['LANDED', 'STOPPED'],
  MOVING: ['LANDED', 'QUEUED', 'STOPPED'],
  LANDED: [],
  STOPPED: [],
};
