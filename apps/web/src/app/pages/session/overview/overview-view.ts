import type { NoteLevel, ReviewDecision } from '@countersign/api';
import { Ban, CircleAlert, CircleCheck, MessageSquare, MessageSquareWarning, TriangleAlert } from 'lucide';
import { type Fact, toFacts } from '../../../ui/facts';
import { formatBytes } from '../../../ui/format';
import type { Status } from '../../../ui/status';
import { type BriefView, toBriefView } from './brief-view';
import type { SessionOverviewQuery } from './overview.generated';

interface PlanStepView {
  id: string;
  isAdHoc: boolean;
  title: string;
  details: string | null;
}

interface NoteView {
  id: string;
  level: Status;
  message: string;
  author: string;
  createdAt: string;
}

export interface ReviewView {
  id: string;
  decision: Status;
  reviewer: string;
  reason: string | null;
  remarks: string[];
  outdated: boolean;
  createdAt: string;
}

export interface OverviewView {
  id: string;
  editable: boolean;
  brief: BriefView;
  /** The agent's own account, which proves nothing. */
  account: { agent: string; reply: string } | undefined;
  narrative: string;
  summary: Fact[];
  metadata: Fact[];
  commitMessage: string;
  planSteps: PlanStepView[];
  notes: NoteView[];
  reviews: ReviewView[];
  workspace:
    { path: string; root: string; size: string | undefined; command: string | undefined } | undefined;
}

type Session = NonNullable<SessionOverviewQuery['session']>;

const NOTE_LEVELS: Record<NoteLevel, Status> = {
  INFO: { label: 'Note', tone: 'neutral', icon: MessageSquare },
  WARNING: { label: 'Warning', tone: 'warning', icon: TriangleAlert },
  ERROR: { label: 'Error', tone: 'danger', icon: CircleAlert },
};

const DECISIONS: Record<ReviewDecision, Status> = {
  APPROVED: { label: 'Approved', tone: 'success', icon: CircleCheck },
  CHANGES_REQUESTED: { label: 'Changes requested', tone: 'warning', icon: MessageSquareWarning },
  REJECTED: { label: 'Rejected', tone: 'danger', icon: Ban },
};

export function toOverviewView(session: Session): OverviewView {
  const { id, narrative, commitMessage, planSteps } = session;
  const { turn } = session.followUp;
  return {
    id,
    brief: toBriefView(session),
    account: turn?.reply ? { agent: turn.agent, reply: turn.reply } : undefined,
    narrative,
    commitMessage,
    planSteps: planSteps.map((step) => ({ ...step, isAdHoc: step.kind === 'AD_HOC' })),
    editable: session.status === 'OPEN',
    // A session that ended without a summary of its own has the narrative for one, which is shown already.
    summary: toFacts(session.summary).filter((fact) => fact.name !== 'narrative'),
    metadata: toFacts(session.metadata),
    notes: session.notes.map((note) => ({ ...note, level: NOTE_LEVELS[note.level] })),
    reviews: session.reviews.map(toReviewView),
    workspace: toWorkspaceView(session),
  };
}

function toReviewView({
  decision,
  waivedLabels,
  carried,
  ...review
}: Session['reviews'][number]): ReviewView {
  return {
    ...review,
    decision: review.outdated ? { ...DECISIONS[decision], tone: 'neutral' } : DECISIONS[decision],
    remarks: [
      ...waivedLabels.map((label) => `Waived: ${label}.`),
      ...(carried ? ['Carried over when the target moved.'] : []),
    ],
  };
}

function toWorkspaceView({
  workspacePath,
  workspaceRoot,
  workspaceBytes,
  status,
  shortId,
}: Session): OverviewView['workspace'] {
  if (!workspacePath) return undefined;
  return {
    path: workspacePath,
    root: workspaceRoot ?? workspacePath,
    size: workspaceBytes === null ? undefined : formatBytes(workspaceBytes),
    command: status === 'OPEN' ? `countersign exec --session ${shortId} -- $SHELL` : undefined,
  };
}
