import type { QuestionKind, ReviewSessionInput } from '@countersign/api';
import { KeyRound, MessageCircleQuestionMark, Signature, Split } from 'lucide';
import { plural } from '../../ui/format';
import type { Status } from '../../ui/status';
import { type EvidenceView, toEvidenceView } from '../evidence/evidence-view';
import { agentFailureOf } from '../feedback/agent-failure';
import type { Proposal } from '../plan/plan-review';
import { toPlanView, toStepView } from '../plan/plan-view';
import type { QuestionCardFragment } from './questions.generated';

export interface OptionView {
  value: string;
  label: string;
  needsComment: boolean;
  /** What it ends for good. */
  warning: string | undefined;
}

export interface QuestionView {
  id: string;
  kind: Status;
  text: string;
  /** An agent asked it, in Markdown and at any length. */
  isAgents: boolean;
  details: string | null;
  /** A command says what would run, so every character counts. Anything else is as an agent would write it. */
  detailsForm: 'command' | 'plain' | 'markdown';
  options: OptionView[];
  freeText: boolean;
  createdAt: string;
  runId: string | null;
  workPackageId: string | null;
  requirementId: string | null;
  /** The steps that an approval would let run. */
  proposal: Proposal | undefined;
  /** What went wrong with the plan before. */
  setback: { heading: string; text: string } | undefined;
  /** Of the draft that an edit of that plan would have. */
  planDraftKey: string | undefined;
  /** For a landing: the content that the card shows, and what else to know before approving it. */
  landing: { shown: ReviewSessionInput; warnings: string[] } | undefined;
  draftHint: string | undefined;
  session: { id: string; label: string; evidence: EvidenceView | undefined } | undefined;
}

type Session = NonNullable<QuestionCardFragment['session']>;

/** Not an answer, but a review of the session, which then withdraws the question. */
export const REQUEST_CHANGES: OptionView = {
  value: 'request changes',
  label: 'Request changes',
  needsComment: true,
  warning: undefined,
};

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
    isAgents: question.kind === 'CLARIFICATION',
    freeText,
    createdAt,
    runId,
    workPackageId,
    requirementId: question.requirement?.id ?? null,
    proposal,
    setback: setbackOf(question),
    planDraftKey: proposal && runId ? `plan.${runId}` : undefined,
    landing: isLanding && session ? landingOf(session) : undefined,
    draftHint: draftHintOf(question),
    // The details of a landing or a proposal are the same in plain text, for channels that cannot show more.
    details: isLanding && session ? landingDetails(session) : proposal ? null : question.details,
    detailsForm: question.kind === 'PERMISSION' ? 'command' : isLanding ? 'plain' : 'markdown',
    kind: KINDS[question.kind],
    // A typed answer to a chunk is guidance, so that needs no second button.
    options: question.options
      .map((value, index) => ({
        value,
        label: question.optionLabels[index] ?? value,
        needsComment: question.needsComment.includes(value),
        warning: question.optionWarnings[index] ?? undefined,
      }))
      .filter(({ value }) => !(question.topic === 'chunk' && freeText && value === 'guide'))
      .flatMap((option) =>
        isLanding && session && option.value === 'reject' ? [REQUEST_CHANGES, option] : [option],
      ),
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

function setbackOf({ earlierPlan }: QuestionCardFragment): QuestionView['setback'] {
  if (!earlierPlan?.feedback) return undefined;
  const { version, outcome, feedback } = earlierPlan;
  return {
    heading: `Why plan ${version} ${outcome === 'FAILED' ? 'failed' : 'was rejected'}`,
    text: feedback,
  };
}

function proposalOf({ plan, step }: QuestionCardFragment): Proposal | undefined {
  if (!step) return plan ? toPlanView(plan) : undefined;
  const view = toStepView(step);
  return { steps: [view], risk: view.risk };
}

function landingOf(session: Session): QuestionView['landing'] {
  const { id: sessionId, tree, baseCommit, commitMessage, targetBranch, expectedConflicts: paths } = session;
  const files = paths.length > 3 ? plural(paths.length, 'file') : paths.join(', ');
  return {
    shown: { sessionId, tree, baseCommit, commitMessage, targetBranch },
    warnings: [
      agentFailureOf(session)?.message,
      paths.length > 0 ? `It will conflict with ${targetBranch} in ${files}.` : undefined,
    ].filter((warning) => warning !== undefined),
  };
}

/** Flags are left out, because the evidence lists them. */
function landingDetails({ title, commitMessage, gate, blockers }: Session): string {
  const waived = blockers.filter(({ code, waivable }) => waivable && code !== 'FLAGGED');
  const message = gate?.commitMessage ?? commitMessage;
  return [
    ...(message === title ? [] : [`Commit message: ${message}`]),
    ...waived.map((blocker) => `Approving waives this: ${blocker.message}`),
  ].join('\n');
}
