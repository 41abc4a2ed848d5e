import type { ChunkOutcomeKind, ChunkStatus, DeliveryState, WorkPackageStatus } from '@countersign/api';
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleOff,
  CirclePause,
  GitMerge,
  Hand,
  LoaderCircle,
  PencilLine,
  ScanSearch,
  Signature,
  Split,
  Undo2,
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

const CHUNK_STATUS: Record<ChunkStatus, Status> = {
  BACKLOG: { label: 'Backlog', tone: 'neutral', icon: CircleDashed },
  DEVELOPING: { label: 'Developing', tone: 'accent', icon: LoaderCircle },
  IN_QA: { label: 'In QA', tone: 'accent', icon: ScanSearch },
  BLOCKED: { label: 'Blocked', tone: 'warning', icon: Hand },
  DONE: { label: 'Done', tone: 'success', icon: CircleCheck },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export const UNDER_WAY: WorkPackageStatus[] = ['ACTIVE', 'WAITING', 'IN_REVIEW'];

const UNDONE: Status = { label: 'Undone', tone: 'neutral', icon: Undo2 };
const DROPPED: Status = { label: 'Not on the branch', tone: 'neutral', icon: CircleOff };

/** What has become of a chunk, where its status would say too little or too much. */
const OUTCOMES: Partial<Record<ChunkOutcomeKind, Status>> = {
  SET_ASIDE: { label: 'Set aside', tone: 'neutral', icon: CirclePause },
  LEFT_OUT: { label: 'Left out', tone: 'neutral', icon: Ban },
  SPLIT: { label: 'Split', tone: 'neutral', icon: Split },
  DELIVERED: CHUNK_STATUS.DONE,
  UNDONE,
  DROPPED,
};

export function chunkStatus(status: ChunkStatus, outcome: ChunkOutcomeKind): Status {
  return OUTCOMES[outcome] ?? CHUNK_STATUS[status];
}

export function packageStatus(workPackage: {
  status: WorkPackageStatus;
  paused: boolean;
  delivery: { state: DeliveryState };
}): Status {
  const { status, paused, delivery } = workPackage;
  if (delivery.state === 'UNDONE') return UNDONE;
  if (delivery.state === 'DROPPED') return DROPPED;
  return paused && status === 'WAITING' ? PAUSED : PACKAGE_STATUS[status];
}
