import type { DebtKind, DebtStatus } from '@countersign/api';
import { Ban, CalendarClock, CircleCheck, CircleDot, OctagonPause } from 'lucide';
import type { Status } from '../../ui/status';
import type { DebtRowFragment } from './debt.generated';

export interface DebtView {
  id: string;
  version: string;
  projectId: string;
  workPackageId: string | null;
  text: string;
  note: string | null;
  kind: string;
  status: Status;
  blocking: boolean;
  isOpen: boolean;
  isSettled: boolean;
  origin: { label: string; path: string[] } | undefined;
  createdAt: string;
}

export const DEBT_KINDS: Record<DebtKind, string> = { BAD: 'Bad', UGLY: 'Ugly' };

const DEBT_STATUS: Record<DebtStatus, Status> = {
  OPEN: { label: 'Open', tone: 'accent', icon: CircleDot },
  SCHEDULED: { label: 'Has a chunk', tone: 'accent', icon: CalendarClock },
  RESOLVED: { label: 'Resolved', tone: 'success', icon: CircleCheck },
  OUT_OF_SCOPE: { label: 'Out of scope', tone: 'neutral', icon: Ban },
};
const BLOCKING: Status = { label: 'Holds the queue', tone: 'warning', icon: OctagonPause };

export function toDebtView(debt: DebtRowFragment): DebtView {
  const { id, version, projectId, workPackageId, foundIn, text, note, blocking, status, createdAt } = debt;
  return {
    id,
    version,
    projectId,
    workPackageId,
    text,
    note,
    blocking,
    createdAt,
    kind: DEBT_KINDS[debt.kind],
    status: blocking && status === 'OPEN' ? BLOCKING : DEBT_STATUS[status],
    isOpen: status === 'OPEN',
    isSettled: status === 'RESOLVED' || status === 'OUT_OF_SCOPE',
    origin:
      workPackageId && foundIn
        ? { label: `Found in ${foundIn}`, path: ['/packages', workPackageId, 'chunks', foundIn] }
        : undefined,
  };
}
