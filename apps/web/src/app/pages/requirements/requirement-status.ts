import type { RequirementStatus } from '@countersign/api';
import { Ban, CircleCheck, Hand, LoaderCircle, MessageCircleQuestionMark, Package, Signature } from 'lucide';
import type { Status } from '../../ui/status';

export const REQUIREMENT_STATUS: Record<RequirementStatus, Status> = {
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
