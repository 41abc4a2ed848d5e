import type { ReviewDecision, Waiver } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { SessionRecordEntity } from '../../base/sessions/session.entity';

/** A person's decision. It covers one branch, one base, one tree and one commit message, and nothing else. */
@Entity('reviews')
export class ReviewEntity extends SessionRecordEntity {
  @Column('text')
  decision!: ReviewDecision;

  @Column('uuid')
  checkpointId!: string;

  @Column('text')
  targetBranch!: string;

  @Column('text')
  baseCommit!: string;

  @Column('text')
  tree!: string;

  @Column('text')
  commitMessage!: string;

  @Column('jsonb')
  waivers!: Waiver[];

  @Column('text', { nullable: true })
  reason!: string | null;

  @Column('text')
  reviewer!: string;

  /** Their account, if they have one. */
  @Column('uuid', { nullable: true })
  reviewerId!: string | null;

  /** The review that this one repeats, after a merge without conflicts. */
  @Column('uuid', { nullable: true })
  carriedFromId!: string | null;
}
