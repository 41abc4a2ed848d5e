import type { PullRequestState, PullStanding } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { type SessionEntity, SessionRecordEntity } from '../../base/sessions/session.entity';

/** A commit for the pull request's branch, made while the gate was open on its content. */
export interface Proposal {
  commit: string;
  /** The commit's own, with the session's trailer. */
  message: string;
  content: Pick<SessionEntity, 'targetBranch' | 'baseCommit' | 'tree' | 'commitMessage'>;
}

/** A failed check or a reviewer's remark that has sent the session back. */
export interface Feedback {
  key: string;
  /** The head that it was about. */
  head: string;
  owesReply: boolean;
}

/** A session's branch on a forge, and its pull request once that is open. The outside wing keeps it current. */
@Entity('pull_requests')
export class PullRequestEntity extends SessionRecordEntity {
  /** Null for the one that git pushes to. */
  @Column('text', { nullable: true })
  remote!: string | null;

  @Column('text')
  branch!: string;

  @Column('integer', { nullable: true })
  number!: number | null;

  @Column('text', { nullable: true })
  url!: string | null;

  @Column('text')
  state!: PullRequestState;

  /** The last tip of the branch that is accounted for: ours, or someone's that is in a checkpoint. */
  @Column('text', { nullable: true })
  headCommit!: string | null;

  /** What every later head must build on, as it may not be replaced. */
  @Column('text', { nullable: true })
  keptCommit!: string | null;

  /** Oldest first. Each is on record before it is pushed. */
  @Column('jsonb')
  proposals!: Proposal[];

  /** The landing and the commit that its title and body were last written for. */
  @Column('text', { nullable: true })
  publishedFor!: string | null;

  /** A person cancelled the landing, so its head is no longer vouched for. */
  @Column('boolean')
  isWithdrawn!: boolean;

  /** In the forge's own merge queue. */
  @Column('boolean')
  isQueued!: boolean;

  @Column('jsonb')
  standing!: PullStanding;

  @Column('jsonb')
  feedback!: Feedback[];

  /** How often an agent was given its feedback. */
  @Column('integer')
  attempts!: number;

  @Column('text', { nullable: true })
  mergedCommit!: string | null;

  /** Why what the forge merged has no receipt. */
  @Column('text', { nullable: true })
  unchecked!: string | null;

  /** Why the last look at the forge failed. */
  @Column('text', { nullable: true })
  problem!: string | null;

  /** Nothing is left to follow. */
  @Column('boolean')
  isSettled!: boolean;

  @Column('timestamptz')
  pushedAt!: Date;

  @Column('timestamptz')
  changedAt!: Date;

  /** Names the one timed job that counts. */
  @Column('timestamptz', { nullable: true })
  lookAt!: Date | null;
}
