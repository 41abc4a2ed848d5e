import type { ApprovalLevel, RunMode, RunStatus } from '@countersign/api';
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  ClipboardList,
  Eye,
  Forward,
  LoaderCircle,
  MessageCircleQuestionMark,
  Signature,
  ThumbsDown,
} from 'lucide';
import type { Status } from '../../ui/status';

export const RUN_STATUS: Record<RunStatus, Status> = {
  QUEUED: { label: 'Queued', tone: 'neutral', icon: CircleDashed },
  PLANNING: { label: 'Planning', tone: 'accent', icon: LoaderCircle },
  WAITING_FOR_CLARIFICATION: { label: 'Needs an answer', tone: 'warning', icon: MessageCircleQuestionMark },
  WAITING_FOR_APPROVAL: { label: 'Needs approval', tone: 'warning', icon: Signature },
  RUNNING: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  PAUSED: { label: 'Paused', tone: 'warning', icon: CirclePause },
  PLANNED: { label: 'Planned', tone: 'accent', icon: ClipboardList },
  DRY_RUN: { label: 'Dry run', tone: 'neutral', icon: Eye },
  COMPLETED: { label: 'Completed', tone: 'success', icon: CircleCheck },
  REJECTED: { label: 'Rejected', tone: 'neutral', icon: ThumbsDown },
  REFERRED: { label: 'Referred', tone: 'neutral', icon: Forward },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export const AT_WORK: RunStatus[] = ['QUEUED', 'PLANNING', 'RUNNING'];
export const UNDER_WAY: RunStatus[] = [
  ...AT_WORK,
  'WAITING_FOR_CLARIFICATION',
  'WAITING_FOR_APPROVAL',
  'PAUSED',
];

export const RUN_MODES: Record<RunMode, { label: string; hint: string }> = {
  ORCHESTRATE: {
    label: 'Plan until it passes',
    hint: 'Executes a plan, and plans again when a step or a check fails.',
  },
  EXECUTE: { label: 'Plan and try once', hint: 'Executes one plan, and stops if it fails.' },
  PLAN: { label: 'Only plan', hint: 'Stores a plan that you can edit and execute later.' },
  AGENT: { label: 'Hand to an agent', hint: 'An agent works on the goal, and is told of each failed check.' },
  DEBUG: { label: 'Reproduce, then fix', hint: 'Shows the failure first, and then that the fix ends it.' },
};

export const APPROVAL_LEVELS: Record<ApprovalLevel, string> = {
  PLAN: 'Each plan',
  EVERY_STEP: 'Each plan and each step',
  NONE: 'Only the landing',
};
