import type { RequirementProgress, RequirementStatus } from '@countersign/api';
import {
  Ban,
  CircleCheck,
  CircleDashed,
  GitMerge,
  Hand,
  LoaderCircle,
  MessageCircleQuestionMark,
  Package,
  Signature,
  Undo2,
} from 'lucide';
import type { Status } from '../../ui/status';

const REQUIREMENT_STATUS: Record<RequirementStatus, Status> = {
  DRAFTING: { label: 'Drafting', tone: 'accent', icon: LoaderCircle },
  REVIEWING: { label: 'In review', tone: 'accent', icon: LoaderCircle },
  WAITING_FOR_ANSWERS: { label: 'Needs answers', tone: 'warning', icon: MessageCircleQuestionMark },
  WAITING_FOR_APPROVAL: { label: 'Needs approval', tone: 'warning', icon: Signature },
  APPROVED: { label: 'Approved', tone: 'success', icon: CircleCheck },
  PLANNING: { label: 'Planning', tone: 'accent', icon: LoaderCircle },
  REVIEWING_PLAN: { label: 'Plan in review', tone: 'accent', icon: LoaderCircle },
  PLANNED: { label: 'Planned', tone: 'success', icon: Package },
  BLOCKED: { label: 'Blocked', tone: 'warning', icon: Hand },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

const PROGRESS: Record<RequirementProgress, Status> = {
  DRAFTED: REQUIREMENT_STATUS.PLANNED,
  UNDER_WAY: { label: 'Under way', tone: 'accent', icon: Package },
  DELIVERED: { label: 'Delivered', tone: 'success', icon: GitMerge },
  PARTLY_DELIVERED: { label: 'Partly delivered', tone: 'warning', icon: CircleDashed },
  UNDONE: { label: 'Undone', tone: 'neutral', icon: Undo2 },
  GIVEN_UP: { label: 'Package cancelled', tone: 'neutral', icon: Ban },
};

export function requirementStatus(status: RequirementStatus, progress: RequirementProgress | null): Status {
  return progress ? PROGRESS[progress] : REQUIREMENT_STATUS[status];
}
