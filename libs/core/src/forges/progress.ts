import { hasRunEnded, type RunStatus } from '../runs/statuses';
import { shortId } from '../sessions/commit-message';
import type { NextStep } from '../sessions/gate';
import { hasEnded, type SessionStatus } from '../sessions/statuses';

/** How the work on an issue stands. Anyone may read the issue, so this holds states and nothing that was written. */
export interface IssueFacts {
  hasProblem: boolean;
  run: RunStatus | null;
  requirement: 'UNDER_WAY' | 'CANCELLED' | null;
  session: {
    status: SessionStatus;
    nextStep: NextStep | null;
    isDriven: boolean;
    landedCommit: string | null;
  } | null;
  pullRequest: { url: string; isUnchecked: boolean } | null;
  /** Whether the landing has reached the forge. */
  isOnForge: boolean;
}

export interface IssueProgress {
  text: string;
  isOver: boolean;
  closes: boolean;
}

export function issueProgress(facts: IssueFacts): IssueProgress {
  const { session, pullRequest } = facts;
  const closes = Boolean(session?.landedCommit) && facts.isOnForge;
  const [sentence, isOver] = stateOf(facts);
  return {
    text: `**Countersign:** ${sentence}${pullRequest ? `\n\nPull request: ${pullRequest.url}` : ''}`,
    isOver,
    closes,
  };
}

function stateOf({
  hasProblem,
  run,
  requirement,
  session,
  pullRequest,
  isOnForge,
}: IssueFacts): [string, boolean] {
  if (hasProblem) return ['Work could not start yet. Whoever runs Countersign has been told why.', false];
  if (session?.landedCommit) {
    const commit = shortId(session.landedCommit);
    if (pullRequest?.isUnchecked)
      return [`Merged as ${commit}, but **what was merged was not checked**, and has no receipt.`, true];
    return [
      isOnForge
        ? `Landed as ${commit}, checked and approved.`
        : 'The change has landed in a checkout, and is not pushed yet.',
      true,
    ];
  }
  if (requirement === 'CANCELLED') return ['The work was given up.', true];
  if (!session || hasEnded(session.status)) {
    if (requirement !== null) return ['It is being worked on as a requirement.', false];
    return run !== null && !hasRunEnded(run)
      ? ['An agent is at work on it.', false]
      : ['The work ended without a landing.', true];
  }
  if (session.status === 'LANDING')
    return ['The change is checked and approved, and waits to be merged.', false];
  if (session.isDriven) return ['An agent is at work on it.', false];
  if (session.nextStep === 'WAIT') return ['The change is being checked.', false];
  return [
    session.nextStep === 'APPROVE' ? 'The change waits for an approval.' : 'The work waits for a person.',
    false,
  ];
}
