import type {
  BranchPolicy,
  ForgeCheck,
  ForgeCheckState,
  ForgeComment,
  ForgeIssue,
  ForgePerson,
  ForgePull,
  ForgeReviews,
  MergeStyle,
  ReviewRemark,
} from '@countersign/core';

/** A branch of the repository itself, or of a fork. */
export interface PullSource {
  repository: string;
  branch: string;
}

export interface PullText {
  title: string;
  body: string;
}

export interface CommitStatus {
  commit: string;
  state: ForgeCheckState;
  description: string;
}

export interface MergeOrder extends PullText {
  /** The forge refuses when the pull request's head is another. */
  head: string;
  style: MergeStyle;
}

/** `commit` is the merge that the queue is trying, where it waits for a status on that. */
export type QueuePlace = { commit: string | null } | null;

export interface PullsApi {
  policy(branch: string): Promise<BranchPolicy>;
  /** The latest from this branch, in any state. */
  find(source: PullSource, base: string): Promise<ForgePull | null>;
  open(source: PullSource, base: string, text: PullText): Promise<ForgePull>;
  get(number: number): Promise<ForgePull>;
  edit(number: number, text: PullText): Promise<void>;
  setOpen(number: number, isOpen: boolean): Promise<void>;
  /** The latest result of each name on the head. */
  checks(pull: ForgePull, source: PullSource): Promise<ForgeCheck[]>;
  /** The end of it, or nothing. */
  log(check: ForgeCheck, pull: ForgePull, source: PullSource): Promise<string>;
  setStatus(status: CommitStatus, source: PullSource): Promise<void>;
  reviews(number: number): Promise<ForgeReviews>;
  /** With our own replies. */
  remarks(number: number): Promise<ReviewRemark[]>;
  reply(number: number, to: ReviewRemark, body: string): Promise<void>;
  /** Gives the forge's reason when it refuses. `queued`: it has joined a merge queue instead. */
  merge(
    number: number,
    order: MergeOrder,
    policy: BranchPolicy,
  ): Promise<'merged' | 'queued' | { refused: string }>;
  queuePlace(number: number): Promise<QueuePlace>;
  leaveQueue(number: number): Promise<void>;
}

export interface IssuesApi {
  get(number: number): Promise<ForgeIssue>;
  /** The open ones. */
  labelled(label: string): Promise<ForgeIssue[]>;
  /** Who last put the label on it. */
  labelling(number: number, label: string): Promise<{ by: ForgePerson; at: string } | null>;
  /** When its title or text last changed, or may have. */
  editedAt(issue: ForgeIssue): Promise<string | null>;
  comments(number: number): Promise<ForgeComment[]>;
  comment(number: number, body: string): Promise<void>;
  editComment(number: number, id: string, body: string): Promise<void>;
  close(number: number): Promise<void>;
}

/** One repository on a forge. */
export interface Forge {
  pulls: PullsApi;
  issues: IssuesApi;
  /** Whether the person may push to it. */
  hasWriter(person: ForgePerson): Promise<boolean>;
}
