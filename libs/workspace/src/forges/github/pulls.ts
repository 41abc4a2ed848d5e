import {
  type BranchPolicy,
  type ForgeCheck,
  type ForgePull,
  type ForgeReviews,
  type MergeStyle,
  type ReviewRemark,
  STATUS_NAME,
} from '@countersign/core';
import { z } from 'zod';
import type { CommitStatus, MergeOrder, PullsApi, PullSource, PullText, QueuePlace } from '../forge';
import { type ForgeHttp, onStatus } from '../http';
import {
  comments,
  commitId,
  encodePath,
  generalRemark,
  latestByName,
  missingBranch,
  ownerOf,
  standingReviews,
} from '../shared';
import { graphql, repositoryVariables } from './graphql';
import {
  branchSchema,
  checkRunsSchema,
  lineCommentsSchema,
  pullSchema,
  repositorySchema,
  reviewsSchema,
  rulesSchema,
  statusesSchema,
} from './schemas';

const STATES = { PENDING: 'pending', PASSED: 'success', FAILED: 'failure' };
const DECISIONS: Record<string, boolean | null> = {
  APPROVED: true,
  CHANGES_REQUESTED: false,
  DISMISSED: null,
};
const GUARDING_RULES = ['pull_request', 'required_status_checks', 'merge_queue', 'update'];

const QUEUE_ENTRY = `query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { id mergeQueueEntry { headCommit { oid } } } }
}`;
const ENQUEUE = `mutation ($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { clientMutationId }
}`;
const DEQUEUE = 'mutation ($id: ID!) { dequeuePullRequest(input: { id: $id }) { clientMutationId } }';
const queueEntrySchema = z
  .object({
    repository: z.object({
      pullRequest: z.object({
        id: z.string(),
        mergeQueueEntry: z.object({ headCommit: z.object({ oid: commitId }).nullable() }).nullable(),
      }),
    }),
  })
  .transform(({ repository }) => repository.pullRequest);

export class GithubPulls implements PullsApi {
  private readonly root: string;

  constructor(
    private readonly http: ForgeHttp,
    private readonly path: string,
  ) {
    this.root = `/repos/${path}`;
  }

  async policy(branch: string): Promise<BranchPolicy> {
    const repository = await this.http.get(repositorySchema, this.root);
    const classic = await this.http
      .get(branchSchema, `${this.root}/branches/${encodePath(branch)}`)
      .catch(onStatus([404], () => missingBranch(branch)));
    // A private repository on the free plan has no rulesets, and refuses to list them.
    const rules = await this.http
      .list(rulesSchema, `${this.root}/rules/branches/${encodePath(branch)}`)
      .catch(onStatus([403, 404], () => []));
    const has = (type: string): boolean => rules.some((rule) => rule.type === type);
    const parameters = rules.flatMap((rule) => rule.parameters ?? []);
    const offered: [MergeStyle, boolean][] = [
      ['squash', repository.allow_squash_merge],
      ['rebase', repository.allow_rebase_merge],
      ['merge', repository.allow_merge_commit && !has('required_linear_history')],
    ];
    return {
      head: classic.commit.sha,
      isProtected: classic.protected || GUARDING_RULES.some(has),
      canWrite: repository.permissions?.push ?? true,
      styles: offered
        .filter(
          ([style, isOn]) =>
            isOn && parameters.every((one) => one.allowed_merge_methods?.includes(style) ?? true),
        )
        .map(([style]) => style),
      requiredChecks: [
        ...(classic.protection?.required_status_checks?.contexts ?? []),
        ...parameters.flatMap((one) => one.required_status_checks ?? []).map(({ context }) => context),
      ],
      requiredApprovals: Math.max(0, ...parameters.map((one) => one.required_approving_review_count ?? 0)),
      hasQueue: has('merge_queue'),
    };
  }

  async find(source: PullSource, base: string): Promise<ForgePull | null> {
    const query = { state: 'all', head: headOf(source), base };
    return (await this.http.get(z.array(pullSchema), `${this.root}/pulls`, query))[0] ?? null;
  }

  open(source: PullSource, base: string, text: PullText): Promise<ForgePull> {
    // A fork may have the same owner.
    const fork = source.repository !== this.path && { head_repo: source.repository };
    return this.http.send(pullSchema, 'POST', `${this.root}/pulls`, {
      ...text,
      head: headOf(source),
      base,
      ...fork,
    });
  }

  get(number: number): Promise<ForgePull> {
    return this.http.get(pullSchema, `${this.root}/pulls/${number}`);
  }

  edit(number: number, text: PullText): Promise<void> {
    return this.http.write('PATCH', `${this.root}/pulls/${number}`, text);
  }

  setOpen(number: number, isOpen: boolean): Promise<void> {
    return this.http.write('PATCH', `${this.root}/pulls/${number}`, { state: isOpen ? 'open' : 'closed' });
  }

  async checks({ head }: ForgePull): Promise<ForgeCheck[]> {
    const statuses = await this.http.list(statusesSchema, `${this.root}/commits/${head}/status`);
    const runs = await this.http.list(checkRunsSchema, `${this.root}/commits/${head}/check-runs`);
    return latestByName([...statuses, ...runs.toSorted((one, other) => one.id - other.id)]);
  }

  async log({ jobId }: ForgeCheck): Promise<string> {
    return jobId === null ? '' : this.http.tail(`${this.root}/actions/jobs/${jobId}/logs`);
  }

  setStatus({ commit, state, description }: CommitStatus): Promise<void> {
    const status = { context: STATUS_NAME, state: STATES[state], description };
    return this.http.write('POST', `${this.root}/statuses/${commit}`, status);
  }

  async reviews(number: number): Promise<ForgeReviews> {
    const reviews = await this.http.list(reviewsSchema, `${this.root}/pulls/${number}/reviews`);
    return standingReviews(
      reviews
        .filter(({ state }) => state in DECISIONS)
        .map(({ user, state }) => ({ by: user, approves: DECISIONS[state] ?? null })),
    );
  }

  async remarks(number: number): Promise<ReviewRemark[]> {
    const onLines = await this.http.list(lineCommentsSchema, `${this.root}/pulls/${number}/comments`);
    const requests = (await this.http.list(reviewsSchema, `${this.root}/pulls/${number}/reviews`))
      .filter(({ state, body }) => state === 'CHANGES_REQUESTED' && body !== '')
      .map(({ id, user, body }) => generalRemark('review', { id: String(id), author: user, body }));
    const talk =
      requests.length > 0 ? await this.http.list(comments, `${this.root}/issues/${number}/comments`) : [];
    return [...requests, ...onLines, ...talk.map((comment) => generalRemark('talk', comment))];
  }

  reply(number: number, { place, thread }: ReviewRemark, body: string): Promise<void> {
    const path = place ? `pulls/${number}/comments/${thread}/replies` : `issues/${number}/comments`;
    return this.http.write('POST', `${this.root}/${path}`, { body });
  }

  async merge(number: number, order: MergeOrder, { hasQueue }: BranchPolicy): ReturnType<PullsApi['merge']> {
    if (hasQueue) return this.enqueue(number, order.head);
    const request = {
      sha: order.head,
      merge_method: order.style,
      commit_title: order.title,
      commit_message: order.body,
    };
    return this.http.write('PUT', `${this.root}/pulls/${number}/merge`, request).then(
      () => 'merged',
      // A queue that classic protection asks for shows nowhere else in REST.
      onStatus([405, 409, 422], async ({ reason }) =>
        /merge queue/i.test(reason) ? this.enqueue(number, order.head) : { refused: reason },
      ),
    );
  }

  async queuePlace(number: number): Promise<QueuePlace> {
    const { mergeQueueEntry } = await this.queueEntry(number);
    return mergeQueueEntry && { commit: mergeQueueEntry.headCommit?.oid ?? null };
  }

  async leaveQueue(number: number): Promise<void> {
    const { id, mergeQueueEntry } = await this.queueEntry(number);
    if (mergeQueueEntry) await graphql(this.http, z.unknown(), DEQUEUE, { id });
  }

  private async enqueue(number: number, head: string): ReturnType<PullsApi['merge']> {
    const { id, mergeQueueEntry } = await this.queueEntry(number);
    if (mergeQueueEntry) return 'queued';
    return graphql(this.http, z.unknown(), ENQUEUE, { id, head }).then(
      () => 'queued',
      onStatus([422], ({ reason }) => ({ refused: reason })),
    );
  }

  private queueEntry(number: number): Promise<z.output<typeof queueEntrySchema>> {
    return graphql(this.http, queueEntrySchema, QUEUE_ENTRY, { ...repositoryVariables(this.path), number });
  }
}

function headOf({ repository, branch }: PullSource): string {
  return `${ownerOf(repository)}:${branch}`;
}
