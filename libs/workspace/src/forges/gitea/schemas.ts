import type { ForgeCheck, ForgeCheckState, ForgePull, ReviewRemark } from '@countersign/core';
import { z } from 'zod';
import { commitId, optionalText, person, webUrl } from '../shared';

const STATES: Record<string, ForgeCheckState> = { pending: 'PENDING', success: 'PASSED', skipped: 'PASSED' };

export const pullSchema = z
  .object({
    number: z.number(),
    html_url: webUrl,
    state: z.string(),
    draft: z.boolean().optional(),
    merged: z.boolean(),
    merge_commit_sha: commitId.nullish(),
    // The label keeps the branch's name after the branch is deleted.
    head: z.object({
      sha: optionalText,
      label: z.string(),
      repo: z.object({ full_name: z.string() }).nullish(),
    }),
    base: z.object({ ref: z.string() }),
  })
  .transform((pull): ForgePull & { source: string } => ({
    number: pull.number,
    url: pull.html_url,
    state: pull.merged ? 'MERGED' : pull.state === 'open' ? 'OPEN' : 'CLOSED',
    base: pull.base.ref,
    head: pull.head.sha,
    mergedCommit: pull.merged ? (pull.merge_commit_sha ?? null) : null,
    hold: pull.draft ? 'its title to stop marking it as work in progress' : null,
    source: `${pull.head.repo?.full_name.toLowerCase() ?? ''}:${pull.head.label}`,
  }));

export const repositorySchema = z.object({
  permissions: z.object({ push: z.boolean() }),
  allow_squash_merge: z.boolean(),
  allow_rebase: z.boolean(),
  allow_rebase_explicit: z.boolean(),
  allow_merge_commits: z.boolean(),
  allow_fast_forward_only_merge: z.boolean().default(false),
});

export const branchSchema = z.object({
  commit: z.object({ id: commitId }),
  protected: z.boolean(),
  required_approvals: z.number(),
  enable_status_check: z.boolean(),
  status_check_contexts: z.array(z.string()).nullable(),
});

export const statusesSchema = z.array(
  z
    .object({
      id: z.number(),
      context: z.string(),
      status: z.string(),
      target_url: optionalText,
      description: optionalText,
    })
    .transform(({ id, context, status, target_url, description }): ForgeCheck & { id: number } => ({
      id,
      name: context,
      state: STATES[status] ?? 'FAILED',
      url: target_url || null,
      summary: description,
      jobId: null,
    })),
);

export const jobsSchema = z
  .object({ jobs: z.array(z.object({ id: z.number(), html_url: z.string() })).nullable() })
  .transform(({ jobs }) => jobs ?? []);

export const runsSchema = z
  .object({ workflow_runs: z.array(z.object({ id: z.number() })).nullable() })
  .transform((page) => page.workflow_runs ?? []);

export const reviewsSchema = z.array(
  z.object({
    id: z.number(),
    user: person,
    state: z.string(),
    body: optionalText,
    dismissed: z.boolean(),
    comments_count: z.number(),
  }),
);

export const lineCommentsSchema = z.array(
  z
    .object({
      id: z.number(),
      user: person,
      body: z.string(),
      path: z.string(),
      position: z.number(),
      original_position: z.number(),
      resolver: z.unknown(),
    })
    .transform((comment): ReviewRemark => ({
      id: String(comment.id),
      thread: '',
      author: comment.user,
      body: comment.body,
      place: { path: comment.path, line: comment.position || -comment.original_position || null },
      isOpen: !comment.resolver,
    })),
);
