import type { ForgeCheck, ForgeCheckState, ForgePull, ReviewRemark } from '@countersign/core';
import { z } from 'zod';
import { commitId, optionalText, person, webUrl } from '../shared';

/** An admin's token may merge past these, so they are heeded here. */
const HOLDS: Record<string, string> = {
  blocked: 'a review, a check or a resolved conversation that the branch’s protection requires',
  behind: 'GitHub to see that it is up to date',
  dirty: 'a conflict that GitHub sees to be resolved',
  draft: 'someone to mark it as ready for review',
  unknown: 'GitHub to work out whether it can be merged',
};
const PASSING = ['success', 'neutral', 'skipped'];

export const pullSchema = z
  .object({
    number: z.number(),
    html_url: webUrl,
    state: z.string(),
    merged_at: z.string().nullable(),
    merge_commit_sha: commitId.nullish(),
    mergeable_state: z.string().optional(),
    head: z.object({ sha: commitId }),
    base: z.object({ ref: z.string() }),
  })
  .transform((pull): ForgePull => {
    const isMerged = pull.merged_at !== null;
    return {
      number: pull.number,
      url: pull.html_url,
      state: isMerged ? 'MERGED' : pull.state === 'open' ? 'OPEN' : 'CLOSED',
      base: pull.base.ref,
      head: pull.head.sha,
      // Before the merge, it names a trial.
      mergedCommit: isMerged ? (pull.merge_commit_sha ?? null) : null,
      hold: HOLDS[pull.mergeable_state ?? ''] ?? null,
    };
  });

export const repositorySchema = z.object({
  permissions: z.object({ push: z.boolean() }).optional(),
  allow_squash_merge: z.boolean().default(true),
  allow_rebase_merge: z.boolean().default(true),
  allow_merge_commit: z.boolean().default(true),
});

export const branchSchema = z.object({
  commit: z.object({ sha: commitId }),
  protected: z.boolean(),
  protection: z
    .object({ required_status_checks: z.object({ contexts: z.array(z.string()) }).optional() })
    .optional(),
});

export const rulesSchema = z.array(
  z.object({
    type: z.string(),
    parameters: z
      .object({
        allowed_merge_methods: z.array(z.string()).optional(),
        required_approving_review_count: z.number().optional(),
        required_status_checks: z.array(z.object({ context: z.string() })).optional(),
      })
      .optional(),
  }),
);

const statusSchema = z
  .object({
    context: z.string(),
    state: z.string(),
    target_url: z.string().nullish(),
    description: optionalText,
  })
  .transform(({ context, state, target_url, description }): ForgeCheck => ({
    name: context,
    state: stateOf(state !== 'pending', state),
    url: target_url ?? null,
    summary: description,
    jobId: null,
  }));

export const statusesSchema = z
  .object({ statuses: z.array(statusSchema) })
  .transform(({ statuses }) => statuses);

const checkRunSchema = z
  .object({
    id: z.number(),
    name: z.string(),
    status: z.string(),
    conclusion: optionalText,
    html_url: z.string().nullable(),
    output: z.object({ title: optionalText, summary: optionalText, text: optionalText }),
    app: z.object({ slug: z.string().optional() }).nullable(),
  })
  .transform(({ id, name, status, conclusion, html_url, output, app }): ForgeCheck & { id: number } => ({
    id,
    name,
    state: stateOf(status === 'completed', conclusion),
    url: html_url,
    summary: [output.title, output.summary, output.text].filter(Boolean).join('\n'),
    jobId: app?.slug === 'github-actions' ? id : null,
  }));

export const checkRunsSchema = z
  .object({ check_runs: z.array(checkRunSchema) })
  .transform((page) => page.check_runs);

export const reviewsSchema = z.array(
  z.object({ id: z.number(), user: person, state: z.string(), body: optionalText }),
);

export const lineCommentsSchema = z.array(
  z
    .object({
      id: z.number(),
      in_reply_to_id: z.number().nullish(),
      user: person,
      body: z.string(),
      path: z.string(),
      line: z.number().nullish(),
      original_line: z.number().nullish(),
      side: z.string().nullish(),
    })
    .transform((comment): ReviewRemark => {
      const line = comment.line ?? comment.original_line ?? null;
      return {
        id: String(comment.id),
        // GitHub takes no reply to a reply.
        thread: String(comment.in_reply_to_id ?? comment.id),
        author: comment.user,
        body: comment.body,
        place: { path: comment.path, line: line !== null && comment.side === 'LEFT' ? -line : line },
        isOpen: true,
      };
    }),
);

function stateOf(hasEnded: boolean, result: string): ForgeCheckState {
  if (!hasEnded) return 'PENDING';
  return PASSING.includes(result) ? 'PASSED' : 'FAILED';
}
