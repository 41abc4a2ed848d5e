export type PullRequestState = 'OPEN' | 'MERGED' | 'CLOSED';

export type MergeStyle = 'squash' | 'rebase' | 'merge';

export type ForgeCheckState = 'PENDING' | 'PASSED' | 'FAILED';

export interface ForgePerson {
  id: number;
  login: string;
}

/** What a forge asks of a change to one branch, as far as the token may see. */
export interface BranchPolicy {
  head: string;
  isProtected: boolean;
  /** False for someone who contributes from a fork. */
  canWrite: boolean;
  styles: MergeStyle[];
  /** Names, or on Gitea globs. */
  requiredChecks: string[];
  requiredApprovals: number;
  hasQueue: boolean;
}

export interface ForgePull {
  number: number;
  url: string;
  state: PullRequestState;
  base: string;
  head: string;
  /** The target's new head, once it is merged. */
  mergedCommit: string | null;
  /** Why the forge would not merge it now. It ends the sentence "It waits for". */
  hold: string | null;
}

export interface ForgeCheck {
  name: string;
  state: ForgeCheckState;
  url: string | null;
  summary: string;
  /** Set where the forge's API finds its log by this. */
  jobId: number | null;
}

export interface ForgeReviews {
  approvedBy: ForgePerson[];
  changesRequestedBy: ForgePerson[];
  /** Where the pull request, and not the branch, says how many approvals it needs. */
  required: number;
}

export interface ForgeComment {
  id: string;
  author: ForgePerson;
  body: string;
}

export interface ReviewRemark extends ForgeComment {
  /** Where a reply goes. */
  thread: string;
  /** Null for what a reviewer said of the whole change. A line on the old side is negative. */
  place: { path: string; line: number | null } | null;
  /** False once it is resolved, and for talk that asks for no change. */
  isOpen: boolean;
}

export interface ForgeIssue {
  number: number;
  url: string;
  title: string;
  body: string;
  author: ForgePerson;
  isOpen: boolean;
  updatedAt: string;
}
