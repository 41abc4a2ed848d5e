import { isFinal, type TransitionTable } from '../sessions/transitions';

export type RunMode = 'PLAN' | 'EXECUTE' | 'ORCHESTRATE' | 'AGENT' | 'DEBUG';
export type ApprovalLevel = 'NONE' | 'PLAN' | 'EVERY_STEP';

export type RunEnding =
  'PLANNED' | 'DRY_RUN' | 'COMPLETED' | 'REJECTED' | 'REFERRED' | 'FAILED' | 'CANCELLED';
export type RunStatus =
  | 'QUEUED'
  | 'PLANNING'
  | 'WAITING_FOR_CLARIFICATION'
  | 'WAITING_FOR_APPROVAL'
  | 'RUNNING'
  | 'PAUSED'
  | RunEnding;

const UNDER_WAY: readonly RunStatus[] = [
  'PLANNING',
  'WAITING_FOR_CLARIFICATION',
  'WAITING_FOR_APPROVAL',
  'RUNNING',
  'PAUSED',
  'FAILED',
  'CANCELLED',
];

export const RUN_TRANSITIONS: TransitionTable<RunStatus> = {
  // A goal that is only a fact to remember is completed at once.
  QUEUED: [...UNDER_WAY, 'PLANNED', 'DRY_RUN', 'COMPLETED'],
  PLANNING: [...UNDER_WAY, 'PLANNED', 'DRY_RUN'],
  WAITING_FOR_CLARIFICATION: [...UNDER_WAY, 'REFERRED'],
  WAITING_FOR_APPROVAL: [...UNDER_WAY, 'REJECTED'],
  RUNNING: [...UNDER_WAY, 'COMPLETED'],
  // Its questions can be answered while it is paused.
  PAUSED: [...UNDER_WAY, 'REJECTED', 'REFERRED'],
  PLANNED: [],
  DRY_RUN: [],
  COMPLETED: [],
  REJECTED: [],
  REFERRED: [],
  FAILED: [],
  CANCELLED: [],
};

export function hasRunEnded(status: RunStatus): boolean {
  return isFinal(RUN_TRANSITIONS, status);
}

/** Whether the run's clock goes. Time spent waiting for a person counts against no budget and no timeout. */
export function isRunAtWork(status: RunStatus): boolean {
  return status === 'QUEUED' || status === 'PLANNING' || status === 'RUNNING';
}

export type PlanOutcome =
  'PROPOSED' | 'APPROVED' | 'SUCCEEDED' | 'FAILED' | 'REJECTED' | 'SUPERSEDED' | 'CANCELLED';

export const PLAN_TRANSITIONS: TransitionTable<PlanOutcome> = {
  PROPOSED: ['APPROVED', 'REJECTED', 'SUPERSEDED', 'CANCELLED'],
  APPROVED: ['SUCCEEDED', 'FAILED', 'CANCELLED'],
  SUCCEEDED: [],
  FAILED: [],
  REJECTED: [],
  SUPERSEDED: [],
  CANCELLED: [],
};

export type StepStatus = 'PENDING' | 'RUNNING' | 'WAITING' | 'SUCCEEDED' | 'FAILED' | 'SKIPPED' | 'CANCELLED';

export const STEP_TRANSITIONS: TransitionTable<StepStatus> = {
  PENDING: ['RUNNING', 'SKIPPED', 'CANCELLED'],
  RUNNING: ['WAITING', 'SUCCEEDED', 'FAILED', 'CANCELLED'],
  WAITING: ['RUNNING', 'CANCELLED'],
  SUCCEEDED: [],
  FAILED: [],
  SKIPPED: [],
  CANCELLED: [],
};

export function hasStepEnded(status: StepStatus): boolean {
  return isFinal(STEP_TRANSITIONS, status);
}
