import type { ForgeComment, ForgeIssue, ForgePerson, ForgeReviews, ReviewRemark } from '@countersign/core';
import { CountersignError } from '@countersign/core';
import { z } from 'zod';

// Gitea's API began as a copy of GitHub's, so the two have these in common.

const NOBODY = { id: 0, login: 'ghost' };

export const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);
export const webUrl = z.url({ protocol: /^https?$/ });
export const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

/** An account that was deleted is null. */
export const person = z
  .object({ id: z.number(), login: z.string() })
  .nullish()
  .transform((found): ForgePerson => found ?? NOBODY);

export const comments = z.array(
  z
    .object({ id: z.number(), user: person, body: optionalText })
    .transform(({ id, user, body }): ForgeComment => ({ id: String(id), author: user, body })),
);

/** Null for a pull request, which these APIs count among the issues. */
export const issueOrPull = z
  .object({
    number: z.number(),
    html_url: webUrl,
    title: z.string(),
    body: optionalText,
    user: person,
    state: z.string(),
    updated_at: z.string(),
    pull_request: z.unknown().optional(),
  })
  .transform((issue): ForgeIssue | null => {
    const { number, html_url: url, title, body, user: author, updated_at: updatedAt } = issue;
    return issue.pull_request
      ? null
      : { number, url, title, body, author, updatedAt, isOpen: issue.state === 'open' };
  });

export function requireIssue(issue: ForgeIssue | null): ForgeIssue {
  if (issue) return issue;
  throw new CountersignError('BAD_INPUT', 'That number is a pull request’s. Give the number of an issue.');
}

export function missingBranch(branch: string): never {
  throw new CountersignError(
    'NOT_FOUND',
    `The forge has no branch named ${branch}. Push it, or choose another target.`,
  );
}

/** Of decisions in their order, each person's last one stands. */
export function standingReviews(
  decisions: readonly { by: ForgePerson; approves: boolean | null }[],
): ForgeReviews {
  const latest = [...new Map(decisions.map((decision) => [decision.by.id, decision])).values()];
  return {
    approvedBy: latest.filter(({ approves }) => approves === true).map(({ by }) => by),
    changesRequestedBy: latest.filter(({ approves }) => approves === false).map(({ by }) => by),
    required: 0,
  };
}

/** What is said of the whole pull request. A review and a comment may have the same number. */
export function generalRemark(kind: 'review' | 'talk', { id, author, body }: ForgeComment): ReviewRemark {
  return { id: `${kind}-${id}`, thread: '', author, body, place: null, isOpen: kind === 'review' };
}

/** The last of each name. */
export function latestByName<Check extends { name: string }>(checks: readonly Check[]): Check[] {
  return [...new Map(checks.map((check) => [check.name, check])).values()];
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

export function ownerOf(repository: string): string {
  return repository.slice(0, repository.indexOf('/'));
}
