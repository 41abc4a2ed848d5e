import type { TransitionTable } from '../sessions/transitions';

export type WorkPackageStatus = 'DRAFT' | 'ACTIVE' | 'WAITING' | 'IN_REVIEW' | 'COMPLETED' | 'CANCELLED';

export const PACKAGE_TRANSITIONS: TransitionTable<WorkPackageStatus> = {
  DRAFT: ['ACTIVE', 'CANCELLED'],
  ACTIVE: ['WAITING', 'IN_REVIEW', 'CANCELLED'],
  WAITING: ['ACTIVE', 'IN_REVIEW', 'CANCELLED'],
  IN_REVIEW: ['COMPLETED', 'ACTIVE', 'WAITING', 'CANCELLED'],
  COMPLETED: [],
  CANCELLED: [],
};

export const LIVE_PACKAGE_STATUSES: readonly WorkPackageStatus[] = ['ACTIVE', 'WAITING', 'IN_REVIEW'];

export type ChunkStatus = 'BACKLOG' | 'DEVELOPING' | 'IN_QA' | 'BLOCKED' | 'DONE' | 'CANCELLED';

export const CHUNK_TRANSITIONS: TransitionTable<ChunkStatus> = {
  BACKLOG: ['DEVELOPING', 'BLOCKED', 'CANCELLED'],
  DEVELOPING: ['IN_QA', 'BLOCKED', 'CANCELLED'],
  IN_QA: ['DONE', 'DEVELOPING', 'BLOCKED', 'CANCELLED'],
  // Back to BACKLOG when it has no session to go on in.
  BLOCKED: ['DEVELOPING', 'IN_QA', 'BACKLOG', 'CANCELLED'],
  DONE: [],
  CANCELLED: [],
};

export function isAtWork({ status }: { status: ChunkStatus }): boolean {
  return status === 'DEVELOPING' || status === 'IN_QA';
}

export function isClosed({ status }: { status: ChunkStatus }): boolean {
  return status === 'DONE' || status === 'CANCELLED';
}

export type ChunkOrigin = 'PLANNED' | 'REQUEST' | 'DEBT' | 'EMERGENCY';

export type DebtStatus = 'OPEN' | 'SCHEDULED' | 'RESOLVED' | 'OUT_OF_SCOPE';

export const DEBT_TRANSITIONS: TransitionTable<DebtStatus> = {
  OPEN: ['SCHEDULED', 'RESOLVED', 'OUT_OF_SCOPE'],
  SCHEDULED: ['RESOLVED', 'OUT_OF_SCOPE', 'OPEN'],
  RESOLVED: ['OPEN'],
  OUT_OF_SCOPE: ['OPEN'],
};

export type DebtKind = 'BAD' | 'UGLY';
