import type { LandingStatus } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { SessionRecordEntity } from '../../base/sessions/session.entity';

/** A place in the queue of one branch, and the record of intent before that branch moves. */
@Entity('landings')
export class LandingEntity extends SessionRecordEntity {
  @Column('uuid')
  repositoryId!: string;

  @Column('text')
  branch!: string;

  @Column('text')
  status!: LandingStatus;

  /** Where the branch was when this landing last looked. */
  @Column('text', { nullable: true })
  fromCommit!: string | null;

  @Column('text', { nullable: true })
  toCommit!: string | null;

  /** Whatever the rules say. */
  @Column('boolean')
  asksPullRequest!: boolean;

  @Column('integer')
  lostRaces!: number;
}
