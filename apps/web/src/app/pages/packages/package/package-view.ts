import type { HeadedList } from '../../../ui/headed-lists';
import type { Status, Tone } from '../../../ui/status';
import { type DebtView, toDebtView } from '../../../widgets/debt/debt-view';
import type { GraphNode } from '../../../widgets/graph/graph-model';
import { type QuestionView, toQuestionView } from '../../../widgets/question/question-view';
import { packageStatus, UNDER_WAY } from '../../../widgets/rows/package-status';
import { type BoardColumn, toColumns, toGraphNodes } from './board-view';
import type { PackageDetailsFragment } from './package.generated';
import { toSettingsLists } from './settings-view';

export interface PackageView {
  id: string;
  shortId: string;
  version: number;
  title: string;
  description: string | null;
  status: Status;
  project: { id: string; name: string };
  branch: string | null;
  requirementId: string | null;
  createdAt: string;
  handoff: PackageDetailsFragment['handoff'];
  /** What the primary button does. There is none while autopilot works, or while a question has the turn. */
  next: 'settle' | 'approve' | 'resume' | 'review' | undefined;
  isDraft: boolean;
  isUnderWay: boolean;
  canPause: boolean;
  questions: QuestionView[];
  /** These are answered beside the evidence, in the final review. */
  reviewQuestions: QuestionView[];
  review: { sessionId: string } | undefined;
  /** Once it has landed. */
  delivery: { summary: string; tone: Tone } | undefined;
  /** An early finish has left chunks behind. */
  hasSetAside: boolean;
  columns: BoardColumn[];
  nodes: GraphNode[];
  settings: HeadedList[];
  debt: DebtView[];
}

export function toPackageView(workPackage: PackageDetailsFragment): PackageView {
  const { id, shortId, version, title, status, paused, project, branch, requirementId, createdAt } =
    workPackage;
  const { handoff, questions, chunks, reviewSession, delivery } = workPackage;
  const asked = (inReview: boolean): QuestionView[] =>
    questions
      .filter(({ about }) => about.lands === inReview)
      .map((question) => ({ ...toQuestionView(question), workPackageId: null }));
  return {
    id,
    shortId,
    version,
    title,
    project,
    branch,
    requirementId,
    createdAt,
    description: workPackage.settings.description,
    status: packageStatus(workPackage),
    // A question has a card of its own, and the advice for a terminal would only repeat it.
    handoff: {
      ...handoff,
      ...(asked(false).length > 0 && { recommendedAction: 'Answer below.', command: null }),
      blockers: handoff.blockers.filter((blocker) => !questions.some(({ text }) => text === blocker)),
    },
    next: nextStep(workPackage),
    isDraft: status === 'DRAFT',
    isUnderWay: UNDER_WAY.includes(status),
    canPause: !paused && (status === 'ACTIVE' || status === 'WAITING'),
    questions: asked(false),
    reviewQuestions: asked(true),
    review: reviewSession ? { sessionId: reviewSession.id } : undefined,
    delivery:
      delivery.state === 'NOT_LANDED'
        ? undefined
        : { summary: delivery.summary, tone: delivery.state === 'ON_BRANCH' ? 'success' : 'neutral' },
    hasSetAside: chunks.some(({ outcome }) => outcome.kind === 'SET_ASIDE'),
    columns: toColumns(chunks),
    nodes: toGraphNodes(chunks),
    settings: toSettingsLists(workPackage),
    debt: workPackage.debt.map(toDebtView),
  };
}

function nextStep({ status, paused, settings, reviewSession }: PackageDetailsFragment): PackageView['next'] {
  if (status === 'DRAFT') return settings.openQuestions.length > 0 ? 'settle' : 'approve';
  if (status === 'IN_REVIEW' && reviewSession?.status === 'OPEN') return 'review';
  return paused && UNDER_WAY.includes(status) ? 'resume' : undefined;
}
