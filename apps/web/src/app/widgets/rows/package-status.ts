import type { ChunkStatus, WorkPackageStatus } from '@countersign/api';
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  GitMerge,
  Hand,
  LoaderCircle,
  PencilLine,
  ScanSearch,
  Signature,
} from 'lucide';
import type { Status } from '../../ui/status';

const PACKAGE_STATUS: Record<WorkPackageStatus, Status> = {
  DRAFT: { label: 'Draft', tone: 'neutral', icon: PencilLine },
  ACTIVE: { label: 'Active', tone: 'accent', icon: LoaderCircle },
  WAITING: { label: 'Waits for you', tone: 'warning', icon: Hand },
  IN_REVIEW: { label: 'In review', tone: 'warning', icon: Signature },
  COMPLETED: { label: 'Landed', tone: 'success', icon: GitMerge },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};
const PAUSED: Status = { label: 'Paused', tone: 'warning', icon: CirclePause };

export const CHUNK_STATUS: Record<ChunkStatus, Status> = {
  BACKLOG: { label: 'Backlog', tone: 'neutral', icon: CircleDashed },
  DEVELOPING: { label: 'Developing', tone: 'accent', icon: LoaderCircle },
  IN_QA: { label: 'In QA', tone: 'accent', icon: ScanSearch },
  BLOCKED: { label: 'Blocked', tone: 'warning', icon: Hand },
  DONE: { label: 'Done', tone: 'success', icon: CircleCheck },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export const UNDER_WAY: WorkPackageStatus[] = ['ACTIVE', 'WAITING', 'IN_REVIEW'];

export function packageStatus({ status, paused }: { status: WorkPackageStatus; paused: boolean }): Status {
  return paused && status === 'WAITING' ? PAUSED : PACKAGE_STATUS[status];
}
