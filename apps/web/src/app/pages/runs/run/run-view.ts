import type { RunStatus } from '@countersign/api';
import type { Status } from '../../../ui/status';
import { type PlanView, toPlanView } from '../../../widgets/plan/plan-view';
import { RUN_MODES, RUN_STATUS, UNDER_WAY } from '../../../widgets/rows/run-status';
import type { RunDetailsFragment } from './run.generated';

/** The one thing to do next. While a question is open, answering it is that thing. */
type NextAction = 'resume' | 'review' | 'execute' | 'retry';

export interface RunView {
  id: string;
  title: string;
  /** Only when the title does not hold all of it. */
  goal: string | undefined;
  facts: string[];
  status: Status;
  /** What is happening, or the closing report. */
  situation: string;
  createdAt: string;
  sessionId: string | undefined;
  sourceRunId: string | null;
  requirementId: string | undefined;
  next: NextAction | undefined;
  isUnderWay: boolean;
  canPause: boolean;
  canEdit: boolean;
  plans: PlanView[];
}

const SITUATIONS: Partial<Record<RunStatus, string>> = {
  QUEUED: 'It starts as soon as a worker is free.',
  PLANNING: 'The planner is working out the steps.',
  WAITING_FOR_CLARIFICATION: 'It goes on when you answer below.',
  WAITING_FOR_APPROVAL: 'It goes on when you decide below.',
  PAUSED: 'It stands still. The question below says why, and offers the ways on.',
};

export function toRunView(run: RunDetailsFragment): RunView {
  const { id, title, status, createdAt, sourceRunId, plans } = run;
  const isUnderWay = UNDER_WAY.includes(status);
  return {
    id,
    title,
    createdAt,
    sourceRunId,
    requirementId: run.requirement?.id,
    isUnderWay,
    goal: run.goal.trim() === title ? undefined : run.goal,
    facts: [run.project.name, RUN_MODES[run.mode].label, ...(run.agent ? [run.agent] : [])],
    status: RUN_STATUS[status],
    situation: situationOf(run),
    sessionId: run.session?.id,
    next: nextActionOf(run),
    canPause: isUnderWay && status !== 'PAUSED',
    canEdit: plans.length > 0 && (isUnderWay ? plans.at(-1)?.outcome === 'PROPOSED' : status !== 'COMPLETED'),
    plans: plans.map((plan) => toPlanView(plan, isUnderWay)),
  };
}

function situationOf({ summary, status, paused, plans }: RunDetailsFragment): string {
  if (summary !== null) return summary;
  if (paused) return 'Nothing new starts until you resume it.';
  const steps = plans.at(-1)?.steps;
  if (status !== 'RUNNING') return SITUATIONS[status] ?? '';
  if (!steps) return 'The agent works on the goal. The checks follow each of its turns.';
  const done = steps.filter(({ status }) => status === 'SUCCEEDED').length;
  return done === steps.length
    ? 'The steps are done, and the checks are running.'
    : `Steps done: ${done} of ${steps.length}.`;
}

function nextActionOf({ status, paused, session, plans }: RunDetailsFragment): NextAction | undefined {
  if (UNDER_WAY.includes(status)) return paused ? 'resume' : undefined;
  if (status === 'COMPLETED') return session?.status === 'OPEN' ? 'review' : undefined;
  if (status === 'REFERRED') return undefined;
  return plans.at(-1)?.outcome === 'PROPOSED' ? 'execute' : 'retry';
}
