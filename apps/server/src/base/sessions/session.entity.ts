import type { LeftOut, Obstacle, SessionStatus } from '@countersign/core';
import type { Conflict } from '@countersign/workspace';
import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

export type NoteLevel = 'INFO' | 'WARNING' | 'ERROR';
export type PlanStepKind = 'PLANNED' | 'AD_HOC';

@Entity('sessions')
export class SessionEntity extends RecordEntity {
  @Column('uuid')
  projectId!: string;

  @Column('text')
  targetBranch!: string;

  /** Set when the target is a package's branch, on which agents' work lands unseen: the package's own target. */
  @Column('text', { nullable: true })
  rulesBranch!: string | null;

  @Column('text')
  prompt!: string;

  @Column('text', { nullable: true })
  description!: string | null;

  @Column('text', { nullable: true })
  changeType!: string | null;

  @Column('jsonb', { nullable: true })
  metadata!: unknown;

  @Column('text')
  status!: SessionStatus;

  @Column('text')
  startedBy!: string;

  /** What is at work in it, such as a run. No one is asked to land it until that lets go. */
  @Column('text', { nullable: true })
  driver!: string | null;

  /** Set on a chunk's session and on a package's final review. */
  @Column('uuid', { nullable: true })
  workPackageId!: string | null;

  /** Why its work package does not let it land now. The package keeps this current. */
  @Column('text', { nullable: true })
  packageHold!: string | null;

  /** What its pull request waits for, while it is landing. Whatever follows the forge keeps this current. */
  @Column('text', { nullable: true })
  forgeWait!: string | null;

  /** Checks that it needs besides those that the rules ask for. */
  @Column('text', { array: true, nullable: true })
  extraChecks!: string[] | null;

  /** The head of the branch that it brings in. It lands as a merge commit, with this as second parent. */
  @Column('text', { nullable: true })
  mergeHead!: string | null;

  /** Without the session's trailer, which is added on landing. */
  @Column('text')
  commitMessage!: string;

  // The next six repeat the latest checkpoint, and change only with it.
  @Column('uuid')
  checkpointId!: string;

  @Column('text')
  commit!: string;

  @Column('text')
  tree!: string;

  @Column('text')
  baseCommit!: string;

  @Column('text')
  baseTree!: string;

  @Column('jsonb')
  conflicts!: Conflict[];

  /** Files in the workspace that were too large to store. */
  @Column('jsonb')
  oversized!: { path: string; bytes: number }[];

  /** What else was done in the workspace that its checkpoint does not hold. */
  @Column('jsonb')
  leftOut!: LeftOut[];

  /** What `copy` ever put in the workspace. It stays out of checkpoints, whatever the rules say later. */
  @Column('text', { array: true })
  copiedPaths!: string[];

  @Column('jsonb', { nullable: true })
  obstacle!: Obstacle | null;

  /** Why something ran for it without a sandbox. */
  @Column('text', { nullable: true })
  sandboxNotice!: string | null;

  @Column('text', { nullable: true })
  landedCommit!: string | null;

  @Column('text', { nullable: true })
  branch!: string | null;

  /** Where we last put that branch, so that a commit of the user's on it is never overwritten. */
  @Column('text', { nullable: true })
  branchCommit!: string | null;

  @Column('jsonb', { nullable: true })
  summary!: unknown;

  @Column('timestamptz')
  updatedAt!: Date;

  @Column('timestamptz', { nullable: true })
  endedAt!: Date | null;

  /** Set once its content was erased. The row stays, since commits, receipts and packages name it. */
  @Column('timestamptz', { nullable: true })
  deletedAt!: Date | null;
}

/** A row that belongs to one session. */
export abstract class SessionRecordEntity extends RecordEntity {
  @Column('uuid')
  sessionId!: string;
}

@Entity('plan_steps')
export class PlanStepEntity extends SessionRecordEntity {
  @Column('text')
  kind!: PlanStepKind;

  @Column('text')
  title!: string;

  @Column('text', { nullable: true })
  details!: string | null;
}

@Entity('notes')
export class NoteEntity extends SessionRecordEntity {
  @Column('text')
  level!: NoteLevel;

  @Column('text')
  message!: string;

  @Column('text')
  author!: string;
}

/** A session's change and what decides how it is judged. It may be one that the session is only expected to have. */
export type SessionChange = Pick<
  SessionEntity,
  | 'id'
  | 'projectId'
  | 'status'
  | 'targetBranch'
  | 'rulesBranch'
  | 'commit'
  | 'tree'
  | 'baseCommit'
  | 'baseTree'
  | 'commitMessage'
  | 'changeType'
  | 'extraChecks'
>;
