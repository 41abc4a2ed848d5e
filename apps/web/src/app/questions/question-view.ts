import type { QuestionKind } from '@countersign/api';
import { KeyRound, MessageCircleQuestionMark, Signature, Split } from 'lucide';
import { type EvidenceView, toEvidenceView } from '../evidence/evidence-view';
import type { Status } from '../ui/status';
import type { QuestionCardFragment } from './questions.generated';

export interface OptionView {
  value: string;
  label: string;
  needsComment: boolean;
}

export interface QuestionView {
  id: string;
  kind: Status;
  text: string;
  details: string | null;
  options: OptionView[];
  freeText: boolean;
  createdAt: string;
  session: { id: string; label: string; evidence: EvidenceView | undefined } | undefined;
}

const KINDS: Record<QuestionKind, Status> = {
  APPROVAL: { label: 'Approval', tone: 'accent', icon: Signature },
  PERMISSION: { label: 'Permission', tone: 'warning', icon: KeyRound },
  CLARIFICATION: { label: 'Clarification', tone: 'accent', icon: MessageCircleQuestionMark },
  DECISION: { label: 'Decision', tone: 'warning', icon: Split },
};

export function toQuestionView(question: QuestionCardFragment): QuestionView {
  const { id, text, details, freeText, createdAt, session } = question;
  const isLanding = question.topic === 'landing';
  return {
    id,
    text,
    details,
    freeText,
    createdAt,
    kind: KINDS[question.kind],
    options: question.options.map((value) => ({
      value,
      label: isLanding && value.toLowerCase() === 'approve' ? 'Approve and land' : optionLabel(value),
      needsComment: question.needsComment.includes(value),
    })),
    session: session
      ? {
          id: session.id,
          label: `${session.project.name} · ${session.shortId}`,
          evidence: isLanding ? toEvidenceView(session) : undefined,
        }
      : undefined,
  };
}

/** Keywords such as `request-changes` become words. Anything else may be a name, and stays as it is. */
function optionLabel(option: string): string {
  if (!/^[a-z]+([ _-][a-z]+)*$/.test(option)) return option;
  return option.charAt(0).toUpperCase() + option.slice(1).replace(/[_-]/g, ' ');
}
