export type ReviewDecision = 'APPROVED' | 'CHANGES_REQUESTED' | 'REJECTED';

/** All that a landing puts into history, and where: so, what a decision is about. */
interface Content {
  targetBranch: string;
  baseCommit: string;
  tree: string;
  commitMessage: string;
}

interface Decision extends Content {
  decision: ReviewDecision;
  /** Set when it only repeats another after a merge. */
  carriedFromId: string | null;
}

export function isSameContent(one: Content, other: Content): boolean {
  return (
    one.targetBranch === other.targetBranch &&
    one.baseCommit === other.baseCommit &&
    one.tree === other.tree &&
    one.commitMessage === other.commitMessage
  );
}

/**
 * The latest decision on exactly this content, of a session's decisions in their order. A refusal of any content
 * ends every approval before it, so going back to what was once approved does not get round it.
 */
export function decisionInForce<Review extends Decision>(
  reviews: readonly Review[],
  content: Content,
): Review | null {
  const index = reviews.findLastIndex((review) => isSameContent(review, content));
  const latest = reviews[index] ?? null;
  const isRefusedSince = reviews
    .slice(index + 1)
    .some(({ decision, carriedFromId }) => decision !== 'APPROVED' && carriedFromId === null);
  return latest?.decision === 'APPROVED' && isRefusedSince ? null : latest;
}

/** The decision that passes from `before` to the result of a merge without conflicts. */
export function decisionToCarry<Review extends Decision>(
  reviews: readonly Review[],
  before: Content,
  merged: Content,
): Review | null {
  const earlier = decisionInForce(reviews, before);
  if (!earlier) return null;
  // A restore and a second merge must not overrule what a person has since said of this very content.
  const isOverruled = reviews
    .slice(reviews.indexOf(earlier) + 1)
    .some((review) => isSameContent(review, merged));
  return isOverruled ? null : earlier;
}
