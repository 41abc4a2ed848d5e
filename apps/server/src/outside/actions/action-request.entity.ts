import type { ActionStatus } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { SessionRecordEntity } from '../../base/sessions/session.entity';

@Entity('action_requests')
export class ActionRequestEntity extends SessionRecordEntity {
  /** A tool call that is made again finds its request by this. */
  @Column('text', { nullable: true })
  key!: string | null;

  @Column('text')
  name!: string;

  /** The name and the arguments, redacted. */
  @Column('text')
  title!: string;

  @Column('text')
  sealedOrder!: string;

  @Column('text')
  tree!: string;

  @Column('text')
  status!: ActionStatus;

  @Column('text')
  requestedBy!: string;

  /** Null when no person was needed, or none has approved. */
  @Column('text', { nullable: true })
  approvedBy!: string | null;

  @Column('uuid', { nullable: true })
  questionId!: string | null;

  /** What it printed, or why it was not performed. */
  @Column('text', { nullable: true })
  output!: string | null;

  @Column('timestamptz')
  expiresAt!: Date;

  @Column('timestamptz', { nullable: true })
  endedAt!: Date | null;
}
