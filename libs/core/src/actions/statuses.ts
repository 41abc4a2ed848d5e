import type { TransitionTable } from '../sessions/transitions';

export type ActionStatus =
  | 'WAITING'
  | 'QUEUED'
  | 'RUNNING'
  | 'SUCCEEDED'
  | 'FAILED'
  | 'INTERRUPTED'
  | 'CANCELLED'
  | 'DENIED'
  | 'EXPIRED'
  | 'WITHDRAWN';

/** Nothing leads back to QUEUED, which is what makes an approval single-use. */
export const ACTION_TRANSITIONS: TransitionTable<ActionStatus> = {
  WAITING: ['QUEUED', 'DENIED', 'EXPIRED', 'WITHDRAWN'],
  QUEUED: ['RUNNING', 'CANCELLED', 'EXPIRED', 'WITHDRAWN'],
  RUNNING: ['SUCCEEDED', 'FAILED', 'INTERRUPTED', 'CANCELLED'],
  SUCCEEDED: [],
  FAILED: [],
  INTERRUPTED: [],
  CANCELLED: [],
  DENIED: [],
  EXPIRED: [],
  WITHDRAWN: [],
};
