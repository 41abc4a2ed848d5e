import { computed, Injectable } from '@angular/core';
import type { ForgeCheckState, PullRequestState } from '@countersign/api';
import { CircleCheck, CircleDashed, CircleX, GitMerge, GitPullRequest, GitPullRequestClosed } from 'lucide';
import { liveQuery } from '../../../data/live-query';
import { pathParam } from '../../../data/url-state';
import { plural } from '../../../ui/format';
import type { Status } from '../../../ui/status';
import { SessionPullRequestDocument, type SessionPullRequestQuery } from './pull-request.generated';

type PullRequest = NonNullable<NonNullable<SessionPullRequestQuery['session']>['pullRequest']>;

interface Condition {
  status: Status;
  text: string;
  url: string | null;
  isRequired: boolean;
}

const STATES: Record<PullRequestState, Status> = {
  OPEN: { label: 'Open', tone: 'accent', icon: GitPullRequest },
  MERGED: { label: 'Merged', tone: 'success', icon: GitMerge },
  CLOSED: { label: 'Closed', tone: 'neutral', icon: GitPullRequestClosed },
};

const CHECK_STATES: Record<ForgeCheckState, Status> = {
  PENDING: { label: 'Pending', tone: 'neutral', icon: CircleDashed },
  PASSED: { label: 'Passed', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
};

@Injectable()
export class PullRequestFacade {
  private readonly sessionId = pathParam('sessionId');
  private readonly query = liveQuery(
    SessionPullRequestDocument,
    () => ({ id: this.sessionId() }),
    ({ id }) => [{ kind: 'session', id }],
  );

  readonly pullRequest = computed(() => {
    const { pullRequest, status } = this.query.data()?.session ?? {};
    if (!pullRequest) return undefined;
    const { url, number, state, branch, unchecked, problem } = pullRequest;
    return {
      url,
      number,
      branch,
      unchecked,
      status: STATES[state],
      // While it is landing, the gate says so.
      problem: status === 'LANDING' ? null : problem,
      conditions: state === 'OPEN' ? conditionsOf(pullRequest) : [],
    };
  });
}

function conditionsOf({
  checks,
  approvedBy,
  changesRequestedBy,
  requiredApprovals,
}: PullRequest): Condition[] {
  const review = (state: ForgeCheckState, text: string, isRequired = false): Condition => ({
    status: CHECK_STATES[state],
    text,
    url: null,
    isRequired,
  });
  const missing = requiredApprovals - approvedBy.length;
  return [
    ...checks.map(({ name, state, url, required }) => ({
      status: CHECK_STATES[state],
      text: name,
      url,
      isRequired: required,
    })),
    ...approvedBy.map((name) => review('PASSED', `${name} approved`)),
    ...changesRequestedBy.map((name) => review('FAILED', `${name} requested changes`)),
    ...(missing > 0 ? [review('PENDING', plural(missing, 'approving review'), true)] : []),
  ];
}
