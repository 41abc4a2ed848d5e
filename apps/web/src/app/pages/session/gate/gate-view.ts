import type { GateStageName, GateStageState, NextStep } from '@countersign/api';
import { CircleCheck, CircleDashed, CircleMinus, CircleX, OctagonAlert, TriangleAlert } from 'lucide';
import { plural } from '../../../ui/format';
import type { Status } from '../../../ui/status';
import { type ActionName, type SessionAction, sessionAction } from '../actions/session-action';
import type { SessionHeaderFragment } from '../session.generated';
import { adviceFor } from './blocker-advice';

interface BlockerView {
  message: string;
  nextAction: string;
  status: Status;
  actions: SessionAction[];
}

export interface GateView {
  stages: { name: string; status: Status; summary: string }[];
  blockers: BlockerView[];
  waivable: { code: string; message: string }[];
  /** The code of the blocker that each of those buttons hands to the agent. */
  handOvers: Partial<Record<ActionName, string>>;
  /** The next step. Undefined while there is only waiting to do. */
  primary: SessionAction | undefined;
  waitingFor: string;
  secondary: SessionAction | undefined;
}

type Blocker = SessionHeaderFragment['blockers'][number];

const STAGE_NAMES: Record<GateStageName, string> = {
  CHECKS: 'Checks',
  REVIEW: 'Review',
  APPROVAL: 'Approval',
  TARGET: 'Target',
};

const STAGE_STATUS: Record<GateStageState, Status> = {
  PASSED: { label: 'Passed', tone: 'success', icon: CircleCheck },
  PENDING: { label: 'Pending', tone: 'neutral', icon: CircleDashed },
  BLOCKED: { label: 'Blocked', tone: 'danger', icon: CircleX },
  WAIVED: { label: 'Waived', tone: 'warning', icon: CircleMinus },
};

const BLOCKING: Status = { label: 'Blocks landing', tone: 'danger', icon: OctagonAlert };
const WAIVABLE: Status = { label: 'Can be waived', tone: 'warning', icon: TriangleAlert };

/** Every session passes through these, so they are not shown as trouble. */
const ROUTINE_BLOCKERS = new Set(['NO_CHANGES', 'CHECKS_PENDING', 'NOT_APPROVED']);

const BLOCKER_ACTIONS: Partial<Record<string, ActionName>> = {
  CHECKS_PENDING: 'showValidations',
  CHECK_FAILED: 'showValidations',
  NOT_PROVED: 'showValidations',
  CHECK_FAILS_ON_BASE: 'showValidations',
  HOOK_FAILED: 'showValidations',
  CONFLICT: 'acceptConflicts',
  TARGET_BUSY: 'land',
  COMMIT_FAILED: 'land',
  FILE_TOO_LARGE: 'takeCheckpoint',
  CHANGES_REQUESTED: 'approveAndLand',
  NOT_APPROVED: 'showDiff',
  SECRET: 'showDiff',
  FLAGGED: 'showDiff',
};

const HAND_OVERS: Partial<Record<string, ActionName>> = {
  CONFLICT: 'handOverConflict',
  CHECK_FAILED: 'handOverFailure',
  CHECK_FAILS_ON_BASE: 'handOverFailure',
  HOOK_FAILED: 'handOverFailure',
  CHANGES_REQUESTED: 'handOverReview',
};

/** Work is made, fixed and resolved in the workspace. The page's part is to take it in and check it. */
const PRIMARY_ACTIONS: Record<NextStep, ActionName | undefined> = {
  MAKE_CHANGES: 'takeCheckpoint',
  FIX: 'checkAgain',
  RESOLVE_CONFLICT: 'checkAgain',
  RUN_CHECKS: 'runChecks',
  WAIT: undefined,
  APPROVE: 'approveAndLand',
  LAND: 'land',
};

export function toGateView(session: SessionHeaderFragment): GateView | undefined {
  const { gate, blockers, status, followUp } = session;
  if (!gate) return undefined;
  const landing = status === 'LANDING';
  const primary = landing || followUp.working ? undefined : PRIMARY_ACTIONS[gate.nextStep];
  const reviewable = gate.nextStep === 'MAKE_CHANGES' ? undefined : reviewAction(session);
  const handOvers: typeof HAND_OVERS = followUp.agent === null || followUp.working ? {} : HAND_OVERS;
  return {
    stages: gate.stages.map(({ name, state, summary }) => ({
      name: STAGE_NAMES[name],
      status: STAGE_STATUS[state],
      summary,
    })),
    blockers: toBlockerViews(
      blockers.map((blocker) => ({ ...blocker, nextAction: adviceFor(blocker, gate.nextStep === 'WAIT') })),
      primary,
      handOvers,
    ),
    handOvers: Object.fromEntries(
      blockers.flatMap(({ code }) => (handOvers[code] ? [[handOvers[code], code] as const] : [])),
    ),
    waivable: blockers.filter(({ waivable }) => waivable).map(({ code, message }) => ({ code, message })),
    primary: primary && sessionAction(primary),
    waitingFor: landing ? 'Landing' : followUp.working ? 'Agent at work' : 'Running checks',
    secondary: landing ? sessionAction('cancelLanding') : reviewable,
  };
}

function reviewAction({ comments }: SessionHeaderFragment): SessionAction {
  const action = sessionAction('requestChanges');
  const pending = comments.filter(({ reviewId }) => reviewId === null).length;
  return pending === 0 ? action : { ...action, label: `${action.label} (${plural(pending, 'comment')})` };
}

/** Each button appears once, on the first blocker that it helps with. */
function toBlockerViews(
  blockers: readonly Blocker[],
  primary: ActionName | undefined,
  handOvers: typeof HAND_OVERS,
): BlockerView[] {
  const offered = blockers.map(({ code }) =>
    [handOvers[code], BLOCKER_ACTIONS[code]].filter((name) => name !== undefined),
  );
  return blockers.map(({ code, message, nextAction, waivable }, index) => {
    const isNew = (name: ActionName): boolean =>
      name !== primary && offered.findIndex((names) => names.includes(name)) === index;
    const trouble = waivable ? WAIVABLE : BLOCKING;
    return {
      message,
      nextAction,
      status: ROUTINE_BLOCKERS.has(code) ? STAGE_STATUS.PENDING : trouble,
      actions: offered[index]?.filter(isNew).map(sessionAction) ?? [],
    };
  });
}
