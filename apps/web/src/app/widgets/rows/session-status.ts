import type { NextStep, SessionStatus } from '@countersign/api';
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePlay,
  CircleX,
  GitMerge,
  GitPullRequest,
  LoaderCircle,
  OctagonAlert,
  Signature,
  Undo2,
} from 'lucide';
import type { Status } from '../../ui/status';

export const SESSION_STATUS: Record<SessionStatus, Status> = {
  OPEN: { label: 'Open', tone: 'accent', icon: CircleDot },
  LANDING: { label: 'Landing', tone: 'accent', icon: LoaderCircle },
  LANDED: { label: 'Landed', tone: 'success', icon: GitMerge },
  COMPLETED: { label: 'Completed', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
  REVERTED: { label: 'Reverted', tone: 'neutral', icon: Undo2 },
};

export const WITH_FORGE: Status = { label: 'In a pull request', tone: 'accent', icon: GitPullRequest };

/** Where an open session stands, which says more in a list than "Open". */
export const PROGRESS: Record<NextStep, Status> = {
  MAKE_CHANGES: { label: 'No changes yet', tone: 'neutral', icon: CircleDashed },
  RUN_CHECKS: { label: 'Needs checks', tone: 'warning', icon: CirclePlay },
  WAIT: { label: 'Checking', tone: 'accent', icon: LoaderCircle },
  FIX: { label: 'Blocked', tone: 'danger', icon: OctagonAlert },
  RESOLVE_CONFLICT: { label: 'Conflict', tone: 'danger', icon: OctagonAlert },
  APPROVE: { label: 'Needs approval', tone: 'warning', icon: Signature },
  LAND: { label: 'Approved', tone: 'accent', icon: CircleCheck },
};
