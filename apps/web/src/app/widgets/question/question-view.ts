import type { QuestionKind } from '@countersign/api';
import { KeyRound, MessageCircleQuestionMark, Signature, Split } from 'lucide';
import type { Status } from '../../ui/status';
import { type EvidenceView, toEvidenceView } from '../evidence/evidence-view';
import type { Proposal } from '../plan/plan-review';
import { toPlanView, toStepView } from '../plan/plan-view';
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
  /** Its details say what would run, so every character counts. */
  quotesCommand: boolean;
  options: OptionView[];
  freeText: boolean;
  createdAt: string;
  runId: string | null;
  workPackageId: string | null;
  requirementId: string | null;
  /** The steps that an approval would let run. */
  proposal: Proposal | undefined;
  draftHint: string | undefined;
  session: { id: string; label: string; evidence: EvidenceView | undefined } | undefined;
}

const KINDS: Record<QuestionKind, Status> = {
  APPROVAL: { label: 'Approval', tone: 'accent', icon: Signature },
  PERMISSION: { label: 'Permission', tone: 'warning', icon: KeyRound },
  CLARIFICATION: { label: 'Clarification', tone: 'accent', icon: MessageCircleQuestionMark },
  DECISION: { label: 'Decision', tone: 'warning', icon: Split },
};

export function toQuestionView(question: QuestionCardFragment): QuestionView {
  const { id, text, freeText, createdAt, runId, workPackageId, session } = question;
  const proposal = proposalOf(question);
  const isLanding = question.about.lands;
  return {
    id,
    text,
    freeText,
    createdAt,
    runId,
    workPackageId,
    requirementId: question.requirement?.id ?? null,
    proposal,
    draftHint: draftHintOf(question),
    // The details of a landing or a proposal are the same in plain text, for channels that cannot show more.
    details: isLanding && session ? landingDetails(session) : proposal ? null : question.details,
    quotesCommand: question.kind === 'PERMISSION',
    kind: KINDS[question.kind],
    // A typed answer to a chunk is guidance, so that needs no second button.
    options: question.options
      .map((value, index) => ({
        value,
        label: question.optionLabels[index] ?? value,
        needsComment: question.needsComment.includes(value),
      }))
      .filter(({ value }) => !(question.topic === 'chunk' && freeText && value === 'guide')),
    session: session
      ? {
          id: session.id,
          label: `${session.project.name} · ${session.shortId}`,
          evidence: isLanding ? toEvidenceView(session) : undefined,
        }
      : undefined,
  };
}

function draftHintOf({ plan, topic, options }: QuestionCardFragment): string | undefined {
  if (plan) return 'To get another plan, say what to change and reject';
  if (topic !== 'chunk') return undefined;
  return options.includes('split')
    ? 'Guide the Developer, or to split, list the goals'
    : 'Guide the Developer';
}

function proposalOf({ plan, step }: QuestionCardFragment): Proposal | undefined {
  if (!step) return plan ? toPlanView(plan) : undefined;
  const view = toStepView(step);
  return { steps: [view], risk: view.risk };
}

/** Flags are left out, because the evidence lists them. */
function landingDetails({
  title,
  commitMessage,
  blockers,
}: NonNullable<QuestionCardFragment['session']>): string {
  const waived = blockers.filter(({ code, waivable }) => waivable && code !== 'FLAGGED');
  return [
    ...(commitMessage === title ? [] : [`Commit message: ${commitMessage}`]),
    ...waived.map(({ message }) => `Approving waives this: ${message}`),
  ].join('\n');
}
