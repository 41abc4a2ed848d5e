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
  encodePath,
  generalRemark,
  latestByName,
  missingBranch,
  ownerOf,
  standingReviews,
} from '../shared';
import {
  branchSchema,
  jobsSchema,
  lineCommentsSchema,
  pullSchema,
  repositorySchema,
  reviewsSchema,
  runsSchema,
  statusesSchema,
} from './schemas';

const STATES = { PENDING: 'pending', PASSED: 'success', FAILED: 'failure' };
const STYLES: readonly MergeStyle[] = ['squash', 'rebase', 'merge'];
const JOB_PAGE = /\/actions\/runs\/\d+\/jobs\/\d+$/;

export class GiteaPulls implements PullsApi {
  private readonly root: string;

  constructor(
    private readonly http: ForgeHttp,
    private readonly path: string,
  ) {
    this.root = `/repos/${path}`;
  }

  async policy(name: string): Promise<BranchPolicy> {
    const repository = await this.http.get(repositorySchema, this.root);
    const branch = await this.http
      .get(branchSchema, `${this.root}/branches/${encodePath(name)}`)
      .catch(onStatus([404], () => missingBranch(name)));
    return {
      head: branch.commit.id,
      isProtected: branch.protected,
      canWrite: repository.permissions.push,
      styles: STYLES.filter((style) => methodFor(style, repository) !== null),
      requiredChecks: (branch.enable_status_check && branch.status_check_contexts) || [],
      requiredApprovals: branch.required_approvals,
      hasQueue: false,
    };
  }

  /** No list is narrowed by the head. One that a crash left unrecorded is open, or among the last to be closed. */
  async find({ repository, branch }: PullSource, base: string): Promise<ForgePull | null> {
    const [schema, path] = [z.array(pullSchema), `${this.root}/pulls`];
    const open = await this.http.list(schema, path, { state: 'open' });
    const closed = await this.http.get(schema, path, { state: 'closed', sort: 'recentupdate', limit: 20 });
    const source = `${repository.toLowerCase()}:${branch}`;
    return [...open, ...closed].find((pull) => pull.source === source && pull.base === base) ?? null;
  }

  open({ repository, branch }: PullSource, base: string, text: PullText): Promise<ForgePull> {
    const head = repository === this.path ? branch : `${ownerOf(repository)}:${branch}`;
    return this.http.send(pullSchema, 'POST', `${this.root}/pulls`, { ...text, head, base });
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

  async checks({ head, url: page }: ForgePull): Promise<ForgeCheck[]> {
    const history = await this.http.list(statusesSchema, `${this.root}/commits/${head}/statuses`);
    // Gitea Actions links to its jobs without a host.
    return latestByName(history.toSorted((one, other) => one.id - other.id)).map((check) => ({
      ...check,
      url: check.url && (URL.parse(check.url, page)?.href ?? null),
    }));
  }

  /** Only a repository's owner may list the runs, and so learn a job's id. Of a public one, the job's page has the log too. */
  async log({ url }: ForgeCheck, { head }: ForgePull): Promise<string> {
    const page = JOB_PAGE.exec(url ?? '')?.[0];
    if (page === undefined) return '';
    const jobs = await this.jobsOf(head).catch(onStatus([403, 404], () => []));
    const job = jobs.find(({ html_url }) => html_url.endsWith(page));
    return this.http.tail(
      job ? `${this.root}/actions/jobs/${job.id}/logs` : `/../../${this.path}${page}/logs`,
    );
  }

  setStatus({ commit, state, description }: CommitStatus): Promise<void> {
    const status = { context: STATUS_NAME, state: STATES[state], description };
    return this.http.write('POST', `${this.root}/statuses/${commit}`, status);
  }

  async reviews(number: number): Promise<ForgeReviews> {
    const decided = (await this.reviewsOf(number)).filter(
      ({ state }) => state === 'APPROVED' || state === 'REQUEST_CHANGES',
    );
    return standingReviews(
      decided.map(({ user, state, dismissed }) => ({
        by: user,
        approves: dismissed ? null : state === 'APPROVED',
      })),
    );
  }

  async remarks(number: number): Promise<ReviewRemark[]> {
    const remarks: ReviewRemark[] = [];
    for (const { id, user, state, body, dismissed, comments_count } of await this.reviewsOf(number)) {
      if (state === 'PENDING') continue;
      if (state === 'REQUEST_CHANGES' && body !== '' && !dismissed)
        remarks.push(generalRemark('review', { id: String(id), author: user, body }));
      if (comments_count > 0)
        remarks.push(
          ...(await this.http.get(lineCommentsSchema, `${this.root}/pulls/${number}/reviews/${id}/comments`)),
        );
    }
    if (remarks.every(({ place }) => place !== null)) return remarks;
    const talk = await this.http.get(comments, `${this.root}/issues/${number}/comments`);
    return [...remarks, ...talk.map((comment) => generalRemark('talk', comment))];
  }

  /** Comments on one line form a conversation. */
  reply(number: number, { place }: ReviewRemark, body: string): Promise<void> {
    if (!place) return this.http.write('POST', `${this.root}/issues/${number}/comments`, { body });
    const line = place.line ?? 1;
    const comment = {
      path: place.path,
      body,
      ...(line > 0 ? { new_position: line } : { old_position: -line }),
    };
    return this.http.write('POST', `${this.root}/pulls/${number}/reviews`, {
      event: 'COMMENT',
      comments: [comment],
    });
  }

  async merge(number: number, { head, style, title, body }: MergeOrder): ReturnType<PullsApi['merge']> {
    const method = methodFor(style, await this.http.get(repositorySchema, this.root));
    // With a message, a rebase would reword the commit.
    const message = method !== 'rebase' && { MergeTitleField: title, MergeMessageField: body };
    const request = { Do: method, head_commit_id: head, ...message };
    return this.http.write('POST', `${this.root}/pulls/${number}/merge`, request).then(
      () => 'merged',
      onStatus([405, 409], ({ reason }) => ({ refused: reason })),
    );
  }

  /** Gitea has no merge queue. */
  queuePlace(): Promise<QueuePlace> {
    return Promise.resolve(null);
  }

  leaveQueue(): Promise<void> {
    return Promise.resolve();
  }

  private reviewsOf(number: number): Promise<z.output<typeof reviewsSchema>> {
    return this.http.list(reviewsSchema, `${this.root}/pulls/${number}/reviews`);
  }

  private async jobsOf(commit: string): Promise<z.output<typeof jobsSchema>> {
    const jobs = [];
    for (const { id } of await this.http.list(runsSchema, `${this.root}/actions/runs`, { head_sha: commit }))
      jobs.push(...(await this.http.list(jobsSchema, `${this.root}/actions/runs/${id}/jobs`)));
    return jobs;
  }
}

/** Of Gitea's five methods, one that the repository allows and that has the effect of this style. */
function methodFor(style: MergeStyle, allows: z.output<typeof repositorySchema>): string | null {
  const forward = allows.allow_fast_forward_only_merge ? 'fast-forward-only' : null;
  if (style === 'squash') return allows.allow_squash_merge ? 'squash' : null;
  if (style === 'merge') return allows.allow_merge_commits ? 'merge' : forward;
  return allows.allow_rebase ? 'rebase' : allows.allow_rebase_explicit ? 'rebase-merge' : null;
}
