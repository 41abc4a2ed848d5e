import type { ValidationStatus } from '@countersign/api';
import { formatDuration } from '@countersign/core';
import { type Line, MARKS, oneLine, paint, words } from '../kit';
import type { ValidationSummaryFragment } from './sessions.generated';

export type Validation = ValidationSummaryFragment;

const STATUS_MARKS: Record<ValidationStatus, Line> = {
  QUEUED: MARKS.waiting,
  RUNNING: MARKS.waiting,
  PASSED: MARKS.good,
  FAILED: MARKS.bad,
  TIMED_OUT: MARKS.bad,
  ERROR: MARKS.bad,
  STALE: MARKS.notable,
  CANCELLED: MARKS.notable,
};

export function isUnderWay({ status }: Validation): boolean {
  return status === 'QUEUED' || status === 'RUNNING';
}

export function nameOf({ kind, check, command }: Validation): string {
  return check ?? (kind === 'COMMAND' ? oneLine(command) : words(kind));
}

/** Such as `✗ test failed (exit 1, 2.1s)`. */
export function validationLine(validation: Validation): Line {
  const { status, exitCode, durationMs, reused } = validation;
  const facts = [
    status === 'FAILED' && exitCode !== null && `exit ${exitCode}`,
    reused ? 'reused' : durationMs !== null && formatDuration(durationMs),
  ].filter(Boolean);
  return [
    STATUS_MARKS[status],
    ` ${nameOf(validation)} ${status === 'STALE' ? 'changed tracked files' : words(status)}`,
    facts.length > 0 ? paint('dim', ` (${facts.join(', ')})`) : '',
  ];
}
