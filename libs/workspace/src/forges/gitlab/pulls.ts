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
import { commitId, latestByName, missingBranch } from '../shared';
import {
  approvalsSchema,
  DEVELOPER,
  discussionsSchema,
  mergeRequestSchema,
  projectRoot,
  projectSchema,
  statusesSchema,
} from './schemas';

const STATES = { PENDING: 'pending', PASSED: 'success', FAILED: 'failed' };
const STYLES: Record<string, MergeStyle[]> = { always: ['squash'], never: ['merge'] };
const branchSchema = z.object({
  commit: z.object({ id: commitId }),
  protected: z.boolean(),
  can_push: z.boolean(),
});
const commitSchema = z.object({ parent_ids: z.array(z.string()) });
const carSchema = z.object({ status: z.string() });

/** GitLab calls them merge requests. Their commits' statuses belong to the project that they come from. */
export class GitlabPulls implements PullsApi {
  private readonly root: string;

  constructor(
    private readonly http: ForgeHttp,
    path: string,
  ) {
    this.root = projectRoot(path);
  }

  async policy(name: string): Promise<BranchPolicy> {
    const {
      squash_option = '',
      merge_trains_enabled,
      permissions,
    } = await this.http.get(projectSchema, this.root);
    const branch = await this.http
      .get(branchSchema, `${this.root}/repository/branches/${encodeURIComponent(name)}`)
      .catch(onStatus([404], () => missingBranch(name)));
    const levels = [permissions?.project_access, permissions?.group_access].map(
      (one) => one?.access_level ?? 0,
    );
    return {
      head: branch.commit.id,
      isProtected: branch.protected,
      canWrite: branch.can_push || Math.max(...levels) >= DEVELOPER,
      styles: STYLES[squash_option] ?? ['squash', 'merge'],
      requiredChecks: [],
      requiredApprovals: 0,
      hasQueue: merge_trains_enabled === true,
    };
  }

  async find({ repository, branch }: PullSource, base: string): Promise<ForgePull | null> {
    const { id } = await this.http.get(projectSchema, projectRoot(repository));
    const query = { state: 'all', source_branch: branch, target_branch: base };
    const found = await this.http.list(z.array(mergeRequestSchema), `${this.root}/merge_requests`, query);
    return found.find(({ sourceProjectId }) => sourceProjectId === id)?.pull ?? null;
  }

  async open(
    { repository, branch }: PullSource,
    base: string,
    { title, body }: PullText,
  ): Promise<ForgePull> {
    const { id } = await this.http.get(projectSchema, this.root);
    const request = {
      source_branch: branch,
      target_branch: base,
      target_project_id: id,
      title,
      description: body,
    };
    return (
      await this.http.send(mergeRequestSchema, 'POST', `${projectRoot(repository)}/merge_requests`, request)
    ).pull;
  }

  async get(number: number): Promise<ForgePull> {
    return (await this.http.get(mergeRequestSchema, this.at(number))).pull;
  }

  edit(number: number, { title, body }: PullText): Promise<void> {
    return this.http.write('PUT', this.at(number), { title, description: body });
  }

  setOpen(number: number, isOpen: boolean): Promise<void> {
    return this.http.write('PUT', this.at(number), { state_event: isOpen ? 'reopen' : 'close' });
  }

  async checks({ number, head }: ForgePull, { repository }: PullSource): Promise<ForgeCheck[]> {
    const checks = await this.http.list(
      statusesSchema,
      `${projectRoot(repository)}/repository/commits/${head}/statuses`,
    );
    const { pipeline } = await this.http.get(mergeRequestSchema, this.at(number));
    // A pipeline for merged results runs on a commit of its own, whose second parent is the head that it is for.
    if (pipeline?.ref.endsWith('/merge') && pipeline.sha !== head) {
      const project = `/projects/${pipeline.project_id}`;
      const { parent_ids } = await this.http.get(
        commitSchema,
        `${project}/repository/commits/${pipeline.sha}`,
      );
      if (parent_ids.includes(head))
        checks.push(...(await this.http.list(statusesSchema, `${project}/pipelines/${pipeline.id}/jobs`)));
    }
    return latestByName(checks.toSorted((one, other) => one.id - other.id));
  }

  async log({ jobId }: ForgeCheck, _: ForgePull, { repository }: PullSource): Promise<string> {
    return jobId === null ? '' : this.http.tail(`${projectRoot(repository)}/jobs/${jobId}/trace`);
  }

  setStatus({ commit, state, description }: CommitStatus, { repository, branch }: PullSource): Promise<void> {
    const status = { name: STATUS_NAME, state: STATES[state], description, ref: branch };
    return this.http.write('POST', `${projectRoot(repository)}/statuses/${commit}`, status);
  }

  /** A request for changes shows as the merge request's hold. */
  async reviews(number: number): Promise<ForgeReviews> {
    const { approved_by, approvals_required } = await this.http.get(
      approvalsSchema,
      `${this.at(number)}/approvals`,
    );
    return {
      approvedBy: approved_by.map(({ user }) => user),
      changesRequestedBy: [],
      required: approvals_required,
    };
  }

  async remarks(number: number): Promise<ReviewRemark[]> {
    return (await this.http.list(discussionsSchema, `${this.at(number)}/discussions`)).flat();
  }

  reply(number: number, { thread }: ReviewRemark, body: string): Promise<void> {
    return this.http.write('POST', `${this.at(number)}/discussions/${thread}/notes`, { body });
  }

  async merge(number: number, order: MergeOrder, { hasQueue }: BranchPolicy): ReturnType<PullsApi['merge']> {
    const pinned = { sha: order.head, squash: order.style === 'squash' };
    const refusal = onStatus([400, 405, 406, 409, 422], ({ reason }) => ({ refused: reason }));
    if (hasQueue) {
      if (await this.queuePlace(number)) return 'queued';
      return this.http.write('POST', this.carOf(number), pinned).then(() => 'queued', refusal);
    }
    const message = `${order.title}\n\n${order.body}`;
    const request = { ...pinned, squash_commit_message: message, merge_commit_message: message };
    return this.http
      .write('PUT', `${this.at(number)}/merge`, request)
      .then(() => 'merged' as const, refusal)
      .catch(
        // GitLab answers 401 to a good token whose role may not merge into the branch. A bad one has failed before.
        onStatus([401], () => ({ refused: 'the token’s role may not merge into this branch' })),
      );
  }

  async queuePlace(number: number): Promise<QueuePlace> {
    const car = await this.http.get(carSchema, this.carOf(number)).catch(onStatus([404], () => null));
    return car && { commit: null };
  }

  async leaveQueue(number: number): Promise<void> {
    if (await this.queuePlace(number))
      await this.http.write('POST', `${this.at(number)}/cancel_merge_when_pipeline_succeeds`, {});
  }

  private at(number: number): string {
    return `${this.root}/merge_requests/${number}`;
  }

  private carOf(number: number): string {
    return `${this.root}/merge_trains/merge_requests/${number}`;
  }
}
