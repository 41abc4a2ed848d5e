import { CircleCheck, CircleDashed, CircleX, Signature } from 'lucide';
import type { HeadedList } from '../../../ui/headed-lists';
import type { LinkRow } from '../../../ui/link-list';
import type { Status } from '../../../ui/status';
import { type QuestionView, toQuestionView } from '../../../widgets/question/question-view';
import { toPackageRow } from '../../../widgets/rows/package-row-view';
import { chunkStatus } from '../../../widgets/rows/package-status';
import { requirementStatus } from '../requirement-status';
import { DRAFT_LISTS } from './draft-form';
import type { RequirementDetailsFragment } from './requirement.generated';

interface VersionView {
  number: number;
  author: string;
  status: Status;
  sections: HeadedList[];
  review: HeadedList[];
}

export interface ImpactView {
  chunks: { key: string; path: string[]; status: Status; criteria: string[] }[];
  uncovered: string[];
}

export interface RequirementView {
  title: string;
  status: Status;
  summary: string;
  source: string;
  projectName: string;
  runId: string | null;
  createdAt: string;
  next: 'approve' | 'plan' | 'package' | undefined;
  canChange: boolean;
  canPlan: boolean;
  /** After an approval, a change is an amendment. */
  wasApproved: boolean;
  versions: VersionView[];
  planFindings: string[];
  guidance: HeadedList[];
  questions: QuestionView[];
  /** Newest first. */
  packages: LinkRow[];
  impact: ImpactView | undefined;
}

type Version = RequirementDetailsFragment['versions'][number];

export function toRequirementView(requirement: RequirementDetailsFragment): RequirementView {
  const { title, status, source, runId, createdAt, versions, plans, impact } = requirement;
  return {
    title,
    source,
    runId,
    createdAt,
    status: requirementStatus(status, requirement.standing.progress),
    summary: requirement.standing.summary,
    projectName: requirement.project.name,
    next: nextStep(requirement),
    canChange: status !== 'CANCELLED',
    canPlan: status === 'PLANNED' || status === 'APPROVED',
    wasApproved: versions.some(({ approvedBy }) => approvedBy !== null),
    versions: versions.map(toVersionView),
    planFindings: status === 'PLANNING' ? requirement.findings : [],
    guidance: requirement.guidance.map(({ question, text }) => ({
      heading: question ?? 'You asked for',
      items: [text],
    })),
    // The page itself is the approval: it shows the version, and has the button.
    questions: requirement.questions
      .filter(({ topic }) => topic !== 'requirement_approval')
      .map((question) => ({ ...toQuestionView(question), requirementId: null })),
    packages: plans
      .map(({ version, workPackage }) => {
        const row = toPackageRow(workPackage);
        return { ...row, facts: `${row.facts} · From version ${version}` };
      })
      .reverse(),
    impact: impact
      ? {
          uncovered: impact.uncoveredCriteria,
          chunks: impact.affectedChunks.map((chunk) => ({
            key: chunk.key,
            criteria: chunk.criteria,
            path: ['/packages', chunk.workPackageId, 'chunks', chunk.key],
            status: chunkStatus(chunk.status, chunk.outcome),
          })),
        }
      : undefined,
  };
}

function nextStep({ status, standing }: RequirementDetailsFragment): RequirementView['next'] {
  if (status === 'WAITING_FOR_APPROVAL') return 'approve';
  if (status === 'APPROVED') return 'plan';
  if (standing.progress === 'DRAFTED' || standing.progress === 'UNDER_WAY') return 'package';
  return standing.progress === null || standing.progress === 'DELIVERED' ? undefined : 'plan';
}

function toVersionView(version: Version): VersionView {
  const { number, author, draft, review } = version;
  return {
    number,
    author: author === 'intake' ? 'Drafted by Intake' : `Written by ${author}`,
    status: versionStatus(version),
    sections: [
      { heading: 'Goal', items: [draft.goal] },
      ...DRAFT_LISTS.map(({ name, heading }) => ({ heading, items: draft[name] })),
    ],
    review: [
      { heading: 'Findings', items: review?.findings ?? [] },
      { heading: 'Questions', items: review?.questions ?? [] },
    ].filter(({ items }) => items.length > 0),
  };
}

function versionStatus({ review, approvedBy }: Version): Status {
  if (approvedBy !== null) return { label: 'Approved', tone: 'success', icon: Signature };
  if (!review) return { label: 'Not reviewed', tone: 'neutral', icon: CircleDashed };
  return review.verdict === 'PASS'
    ? { label: 'Passed review', tone: 'success', icon: CircleCheck }
    : { label: 'Blocked by review', tone: 'danger', icon: CircleX };
}
