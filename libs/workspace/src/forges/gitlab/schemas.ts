import type {
  ForgeCheck,
  ForgeCheckState,
  ForgeIssue,
  ForgePerson,
  ForgePull,
  ReviewRemark,
} from '@countersign/core';
import { z } from 'zod';
import { commitId, optionalText, webUrl } from '../shared';

/** The least role that may push. */
export const DEVELOPER = 30;

const HOLDS: Record<string, string> = {
  not_approved: 'the approvals that GitLab requires',
  requested_changes: 'a new review by whoever requested changes',
  discussions_not_resolved: 'its threads to be resolved',
  draft_status: 'someone to mark it as ready',
  ci_must_pass: 'a pipeline to pass',
  ci_still_running: 'its pipeline',
};
const STATES: Record<string, ForgeCheckState> = {
  success: 'PASSED',
  skipped: 'PASSED',
  manual: 'PASSED',
  failed: 'FAILED',
  canceled: 'FAILED',
};

export function projectRoot(path: string): string {
  return `/projects/${encodeURIComponent(path)}`;
}

export const person = z
  .object({ id: z.number(), username: z.string() })
  .nullish()
  .transform((found): ForgePerson =>
    found ? { id: found.id, login: found.username } : { id: 0, login: 'ghost' },
  );

const access = z.object({ access_level: z.coerce.number() }).nullish();

export const projectSchema = z.object({
  id: z.number(),
  squash_option: z.string().optional(),
  merge_trains_enabled: z.boolean().nullish(),
  permissions: z.object({ project_access: access, group_access: access }).optional(),
});

export const mergeRequestSchema = z
  .object({
    iid: z.number(),
    web_url: webUrl,
    state: z.string(),
    source_project_id: z.number().nullable(),
    target_branch: z.string(),
    sha: commitId.nullable(),
    merge_commit_sha: commitId.nullish(),
    squash_commit_sha: commitId.nullish(),
    detailed_merge_status: z.string().default('mergeable'),
    head_pipeline: z
      .object({ id: z.number(), project_id: z.number(), sha: z.string(), ref: z.string() })
      .nullish(),
  })
  .transform((request) => {
    const { state, sha, detailed_merge_status: status } = request;
    const pull: ForgePull = {
      number: request.iid,
      url: request.web_url,
      // It is "locked" while it is being merged.
      state: state === 'merged' ? 'MERGED' : state === 'closed' ? 'CLOSED' : 'OPEN',
      base: request.target_branch,
      head: sha ?? '',
      // A fast-forward makes no commit of its own.
      mergedCommit:
        state === 'merged' ? (request.merge_commit_sha ?? request.squash_commit_sha ?? sha) : null,
      hold:
        status === 'mergeable'
          ? null
          : (HOLDS[status] ?? `GitLab, which says "${status.replaceAll('_', ' ')}"`),
    };
    return { pull, sourceProjectId: request.source_project_id, pipeline: request.head_pipeline };
  });

/** Jobs and commit statuses alike. */
export const statusesSchema = z.array(
  z
    .object({
      id: z.number(),
      name: z.string(),
      status: z.string(),
      allow_failure: z.boolean().default(false),
      description: optionalText,
      target_url: z.string().nullish(),
      web_url: z.string().nullish(),
    })
    .transform((job): ForgeCheck & { id: number } => {
      const state = STATES[job.status] ?? 'PENDING';
      return {
        id: job.id,
        name: job.name,
        state: state === 'FAILED' && job.allow_failure ? 'PASSED' : state,
        url: job.web_url ?? job.target_url ?? null,
        summary: job.description,
        jobId: job.id,
      };
    }),
);

export const approvalsSchema = z.object({
  approvals_required: z.number().default(0),
  approved_by: z.array(z.object({ user: person })),
});

const noteSchema = z.object({
  id: z.number(),
  author: person,
  body: z.string(),
  system: z.boolean(),
  created_at: z.string(),
  resolvable: z.boolean().default(false),
  resolved: z.boolean().nullish(),
  position: z
    .object({ new_path: z.string(), new_line: z.number().nullish(), old_line: z.number().nullish() })
    .nullish(),
});

export const notesSchema = z.array(noteSchema);

export const discussionsSchema = z.array(
  z.object({ id: z.string(), individual_note: z.boolean(), notes: notesSchema }).transform((discussion) =>
    discussion.notes
      .filter(({ system }) => !system)
      .map(({ id, author, body, position, resolvable, resolved }): ReviewRemark => ({
        id: String(id),
        thread: discussion.id,
        author,
        body,
        place: position
          ? { path: position.new_path, line: position.new_line ?? (-(position.old_line ?? 0) || null) }
          : null,
        isOpen: resolvable && !resolved && !discussion.individual_note,
      })),
  ),
);

export const issueSchema = z
  .object({
    iid: z.number(),
    web_url: webUrl,
    title: z.string(),
    description: optionalText,
    author: person,
    state: z.string(),
    updated_at: z.string(),
  })
  .transform(({ iid, web_url, title, description, author, state, updated_at }): ForgeIssue => ({
    number: iid,
    url: web_url,
    title,
    body: description,
    author,
    isOpen: state === 'opened',
    updatedAt: updated_at,
  }));
