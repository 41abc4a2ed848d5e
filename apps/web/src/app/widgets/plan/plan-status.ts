import type { PlanOutcome, RiskLevel, StepStatus } from '@countersign/api';
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePlay,
  CircleX,
  Hourglass,
  LoaderCircle,
  Pencil,
  Shield,
  ShieldAlert,
  ShieldHalf,
  SkipForward,
  ThumbsDown,
} from 'lucide';
import type { Status } from '../../ui/status';

export const PLAN_OUTCOME: Record<PlanOutcome, Status> = {
  PROPOSED: { label: 'Proposed', tone: 'neutral', icon: CircleDashed },
  APPROVED: { label: 'Under way', tone: 'accent', icon: CirclePlay },
  SUCCEEDED: { label: 'Succeeded', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
  REJECTED: { label: 'Rejected', tone: 'neutral', icon: ThumbsDown },
  SUPERSEDED: { label: 'Replaced by an edit', tone: 'neutral', icon: Pencil },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export const STEP_STATUS: Record<StepStatus, Status> = {
  PENDING: { label: 'Not started', tone: 'neutral', icon: CircleDashed },
  RUNNING: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  WAITING: { label: 'Waits for you', tone: 'warning', icon: Hourglass },
  SUCCEEDED: { label: 'Succeeded', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
  SKIPPED: { label: 'Skipped', tone: 'neutral', icon: SkipForward },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export const RISK: Record<RiskLevel, Status> = {
  LOW: { label: 'Low risk', tone: 'neutral', icon: Shield },
  MEDIUM: { label: 'Medium risk', tone: 'warning', icon: ShieldHalf },
  HIGH: { label: 'High risk', tone: 'danger', icon: ShieldAlert },
};
