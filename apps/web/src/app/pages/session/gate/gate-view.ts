import type { GateStageName, GateStageState, NextStep, Remedy } from '@countersign/api';
import { CircleCheck, CircleDashed, CircleMinus, CircleX, OctagonAlert, TriangleAlert } from 'lucide';
import { plural } from '../../../ui/format';
import { inGroups } from '../../../ui/in-groups';
import type { Status } from '../../../ui/status';
import { agentFailureOf } from '../../../widgets/feedback/agent-failure';
import { type ActionName, type SessionAction, sessionAction } from '../actions/session-action';
import type { SessionHeaderFragment } from '../session.generated';

interface BlockerView {
  message: string;
  /** Those that `message` only names, since they are many. */
  folded: string[];
  nextAction: string;
  status: Status;
  actions: SessionAction[];
}

export interface GateView {
  stages: { name: string; status: Status; summary: string }[];
  blockers: BlockerView[];
  waivable: { code: string; label: string; message: string }[];
  /** The code of the blocker that each of those buttons hands to the agent. */
  handOvers: Partial<Record<ActionName, string>>;
  /** The next step. Undefined while there is only waiting to do. */
  primary: SessionAction | undefined;
  waitingFor: string;
  secondary: SessionAction | undefined;
}

type Blocker = SessionHeaderFragment['blockers'][number];
type HandOverOf = (blocker: Blocker) => ActionName | undefined;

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
const AGENT_FAILED: Status = { label: 'The agent failed', tone: 'danger', icon: CircleX };
const WILL_CONFLICT: Status = { ...WAIVABLE, label: 'Will conflict' };

const REMEDIES: Record<Remedy, { own: ActionName; agent: ActionName }> = {
  VALIDATIONS: { own: 'showValidations', agent: 'handOverFailure' },
  DIFF: { own: 'showDiff', agent: 'handOverFailure' },
  CHECKPOINT: { own: 'takeCheckpoint', agent: 'handOverFailure' },
  CONFLICTS: { own: 'checkAgain', agent: 'handOverConflict' },
  APPROVAL: { own: 'approveAndLand', agent: 'handOverReview' },
  LANDING: { own: 'land', agent: 'handOverFailure' },
};

/** Work is made and fixed in the workspace. The page's part is to take it in and check it. */
const PRIMARY_ACTIONS: Record<NextStep, ActionName | undefined> = {
  MAKE_CHANGES: 'takeCheckpoint',
  FIX: 'checkAgain',
  RESOLVE_CONFLICT: 'showConflicts',
  RUN_CHECKS: 'runChecks',
  WAIT: undefined,
  APPROVE: 'approveAndLand',
  LAND: 'land',
};

export function toGateView(session: SessionHeaderFragment): GateView | undefined {
  const { gate, blockers, status, followUp } = session;
  if (!gate) return undefined;
  const landing = status === 'LANDING';
  const isHeld = gate.nextStep === 'APPROVE' && blockers.some(({ code }) => code === 'HELD_BY_PACKAGE');
  const primary = landing || followUp.working || isHeld ? undefined : PRIMARY_ACTIONS[gate.nextStep];
  const reviewable = gate.nextStep === 'MAKE_CHANGES' ? undefined : reviewAction(session);
  const hasAgent = followUp.agent !== null && !followUp.working;
  const handOverOf: HandOverOf = ({ agentCanFix, remedy }) =>
    hasAgent && agentCanFix && remedy ? REMEDIES[remedy].agent : undefined;
  return {
    stages: gate.stages.map(({ name, state, summary }) => ({
      name: STAGE_NAMES[name],
      status: STAGE_STATUS[state],
      summary,
    })),
    blockers: [...warningsOf(session), ...toBlockerViews(blockers, primary, handOverOf)],
    handOvers: Object.fromEntries(
      blockers.toReversed().flatMap((blocker) => {
        const name = handOverOf(blocker);
        return name ? [[name, blocker.code] as const] : [];
      }),
    ),
    waivable: blockers.filter(({ waivable }) => waivable),
    primary: primary && sessionAction(primary),
    waitingFor: landing
      ? blockers.some(({ code }) => code === 'WAITS_FOR_FORGE')
        ? 'Waits for its pull request'
        : placeInWords(session)
      : followUp.working
        ? 'Agent at work'
        : isHeld
          ? 'Waits for its package'
          : 'Running checks',
    secondary: landing ? sessionAction('cancelLanding') : reviewable,
  };
}

function placeInWords({ queuePlace }: SessionHeaderFragment): string {
  return queuePlace && queuePlace > 1 ? `Number ${queuePlace} in the queue` : 'Landing';
}

function reviewAction({ comments }: SessionHeaderFragment): SessionAction {
  const action = sessionAction('requestChanges');
  const pending = comments.filter(({ reviewId }) => reviewId === null).length;
  return pending === 0 ? action : { ...action, label: `${action.label} (${plural(pending, 'comment')})` };
}

/** What closes no gate, and yet is what the person at the gate needs to hear. */
function warningsOf(session: SessionHeaderFragment): BlockerView[] {
  const { expectedConflicts: paths, targetBranch, status } = session;
  const failure = agentFailureOf(session);
  const named = paths.length > 3 ? plural(paths.length, 'file') : paths.join(', ');
  return [
    failure && { ...failure, folded: [], status: AGENT_FAILED, actions: [sessionAction('showAgent')] },
    paths.length > 0 &&
      status === 'OPEN' && {
        message: `It will conflict with ${targetBranch} in ${named}.`,
        folded: paths.length > 3 ? paths : [],
        nextAction: 'Merge the target and resolve that first, or the landing will stop there.',
        status: WILL_CONFLICT,
        actions: [sessionAction('mergeTarget')],
      },
  ].filter((warning) => typeof warning === 'object');
}

/** Each button appears once, on the first blocker that it helps with. */
function toBlockerViews(
  blockers: readonly Blocker[],
  primary: ActionName | undefined,
  handOverOf: HandOverOf,
): BlockerView[] {
  const offered = new Set([primary, undefined]);
  return inGroups(blockers).flatMap(({ label, items }) => {
    const [first] = items;
    if (!first) return [];
    const names = [handOverOf(first), first.remedy ? REMEDIES[first.remedy].own : undefined].filter(
      (name): name is ActionName => !offered.has(name),
    );
    for (const name of names) offered.add(name);
    const trouble = first.waivable ? WAIVABLE : BLOCKING;
    return {
      message: label ?? first.message,
      folded: label ? items.map(({ message }) => message) : [],
      nextAction: first.advice ?? first.nextAction,
      status: first.nature === 'ROUTINE' ? STAGE_STATUS.PENDING : trouble,
      actions: names.map(sessionAction),
    };
  });
}
