import type { LineEvidenceStatus } from '@countersign/api';
import { CircleDashed, Check, EyeOff, Minus } from 'lucide';
import { plural } from '../../ui/format';
import type { Status } from '../../ui/status';
import type { TriedLinesFragment } from './evidence.generated';

/** A run of changed lines, and what the tests say of it. */
export interface TriedLinesView {
  path: string;
  startLine: number;
  endLine: number;
  isUnnoticed: boolean;
  status: Status;
  /** Such as "Lines 4–9". */
  place: string;
  explanation: string;
}

export const LINE_STATUS: Record<LineEvidenceStatus, Status> = {
  UNNOTICED: { label: 'Unnoticed', tone: 'warning', icon: EyeOff },
  NOTICED: { label: 'Noticed', tone: 'success', icon: Check },
  NOT_TRIED: { label: 'Not tried', tone: 'neutral', icon: Minus },
  PENDING: { label: 'Yet to be tried', tone: 'neutral', icon: CircleDashed },
};

export function toTriedLinesView({
  path,
  startLine,
  endLine,
  status,
  tests,
  reason,
}: TriedLinesFragment): TriedLinesView {
  const noticedBy =
    tests.length > 0 ? `Breaking this fails: ${tests.join('; ')}` : 'Breaking this fails the tests.';
  return {
    path,
    startLine,
    endLine,
    isUnnoticed: status === 'UNNOTICED',
    status: LINE_STATUS[status],
    place: startLine === endLine ? `Line ${startLine}` : `Lines ${startLine}–${endLine}`,
    explanation: status === 'NOTICED' ? noticedBy : (reason ?? ''),
  };
}

/** A badge for each status that some line has. */
export function tally(runs: readonly TriedLinesView[]): Status[] {
  return Object.values(LINE_STATUS).flatMap((status) => {
    const count = runs.reduce(
      (sum, run) => sum + (run.status === status ? run.endLine - run.startLine + 1 : 0),
      0,
    );
    return count > 0 ? { ...status, label: `${plural(count, 'line')} ${status.label.toLowerCase()}` } : [];
  });
}
