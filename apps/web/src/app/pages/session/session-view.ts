import { plural, shortHash } from '../../ui/format';
import type { Status } from '../../ui/status';
import { type EvidenceView, toEvidenceView } from '../../widgets/evidence/evidence-view';
import { UNDER_WAY } from '../../widgets/rows/run-status';
import { SESSION_STATUS } from '../../widgets/rows/session-status';
import { menuActions, type SessionAction } from './actions/session-action';
import { type GateView, toGateView } from './gate/gate-view';
import type { SessionHeaderFragment } from './session.generated';
import { toUpkeepView, type UpkeepView } from './upkeep/upkeep-view';

export interface SessionView {
  id: string;
  shortId: string;
  title: string;
  status: Status;
  /** The content that this view describes, and so what a review made from it covers. */
  tree: string;
  baseCommit: string;
  commitMessage: string;
  targetBranch: string;
  /** The message that would land, which commit hooks may have changed. */
  landingMessage: string;
  /** Names it in a dialog. */
  subject: string;
  workspaceRoot: string | null;
  /** Why an approval now may not be what the person means. */
  cautions: string[];
  changeType: string | null;
  createdAt: string;
  project: { id: string; name: string };
  /** Null when a blocker already says it. */
  rulesError: string | null;
  rulesNotice: string | null;
  sandboxNotice: string | null;
  evidence: EvidenceView;
  gate: GateView | undefined;
  /** Where the work went, once it has left the workspace. */
  outcome: string | undefined;
  /** The latest run that has worked in it. */
  run: { id: string; isUnderWay: boolean } | undefined;
  /** An agent is at work on a follow-up. */
  isFollowingUp: boolean;
  /** Who a request for changes goes to, if anyone, and how many line comments go with it. */
  review: { agent: string | null; comments: number };
  upkeep: UpkeepView;
  menu: SessionAction[];
  patchUrl: string;
}

/** Of the draft of its commit message. */
export function commitMessageKey(sessionId: string): string {
  return `commit-message.${sessionId}`;
}

export function toSessionView(session: SessionHeaderFragment): SessionView {
  const { id, shortId, title, tree, baseCommit, commitMessage, targetBranch, changeType, createdAt } =
    session;
  const { rules, ...project } = session.project;
  const run = session.runs.at(-1);
  return {
    id,
    shortId,
    title,
    tree,
    baseCommit,
    commitMessage,
    targetBranch,
    changeType,
    createdAt,
    project,
    landingMessage: session.gate?.commitMessage ?? commitMessage,
    subject: `${title} · ${project.name} · ${shortId}`,
    workspaceRoot: session.workspaceRoot,
    cautions: cautionsOf(session),
    status: SESSION_STATUS[session.status],
    rulesError:
      session.gate && !session.blockers.some(({ code }) => code === 'INVALID_RULES') ? rules.error : null,
    rulesNotice: session.gate ? rules.notice : null,
    sandboxNotice: session.sandboxNotice,
    evidence: toEvidenceView(session),
    gate: toGateView(session),
    outcome: outcomeOf(session),
    run: run && { id: run.id, isUnderWay: UNDER_WAY.includes(run.status) },
    isFollowingUp: session.followUp.working,
    review: {
      agent: session.followUp.takesReviews ? session.followUp.agent : null,
      comments: session.comments.filter(({ reviewId }) => reviewId === null).length,
    },
    upkeep: toUpkeepView(project.id, session),
    menu: menuActions(session.status, session.gate?.nextStep),
    patchUrl: `/sessions/${id}/patch`,
  };
}

function cautionsOf({ followUp, runs, blockers, comments }: SessionHeaderFragment): string[] {
  const isAtWork = followUp.working || runs.some(({ status }) => UNDER_WAY.includes(status));
  const pending = comments.filter(({ reviewId }) => reviewId === null).length;
  return [
    isAtWork &&
      'An agent is still at work here. This approves the change as it is now, without what it does next.',
    blockers.some(({ code }) => code === 'CHANGES_REQUESTED') &&
      'Changes were requested, and have not been made.',
    pending > 0 && `Approving does not send the ${plural(pending, 'pending line comment')} to the agent.`,
  ].filter((caution) => caution !== false);
}

function outcomeOf({
  landedCommit,
  branch,
  status,
  targetBranch,
}: SessionHeaderFragment): string | undefined {
  if (landedCommit) {
    return `Landed on ${targetBranch} as ${shortHash(landedCommit)}${status === 'REVERTED' ? ', and later reverted' : ''}.`;
  }
  return branch ? `The work was put on the branch ${branch}.` : undefined;
}
