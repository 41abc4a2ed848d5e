import type { QuestionKind, QuestionStatus, QuestionTopic } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';

@Entity('questions')
export class QuestionEntity extends RecordEntity {
  /** The aggregate whose lock guards it and whose journal records it. */
  @Column('text')
  ownerKind!: string;

  @Column('uuid')
  ownerId!: string;

  @Column('uuid', { nullable: true })
  sessionId!: string | null;

  @Column('uuid', { nullable: true })
  runId!: string | null;

  @Column('uuid', { nullable: true })
  workPackageId!: string | null;

  /** The turn that waits for it. It is withdrawn when that ends. */
  @Column('uuid', { nullable: true })
  turnId!: string | null;

  @Column('text')
  kind!: QuestionKind;

  /** Names the handler that acts on the answer. */
  @Column('text')
  topic!: QuestionTopic;

  /** Exactly what an answer would cover, in its topic's own terms. When that changes, it is withdrawn. */
  @Column('text')
  subject!: string;

  @Column('text')
  text!: string;

  @Column('text', { nullable: true })
  details!: string | null;

  @Column('text', { array: true })
  options!: string[];

  @Column('boolean')
  freeText!: boolean;

  @Column('text', { array: true })
  needsComment!: string[];

  /** Lower comes first. */
  @Column('integer')
  urgency!: number;

  @Column('text')
  status!: QuestionStatus;

  @Column('text', { nullable: true })
  answer!: string | null;

  @Column('text', { nullable: true })
  comment!: string | null;

  @Column('text', { nullable: true })
  answeredBy!: string | null;

  @Column('text', { nullable: true })
  withdrawnBecause!: string | null;

  @Column('timestamptz', { nullable: true })
  expiresAt!: Date | null;

  @Column('timestamptz', { nullable: true })
  closedAt!: Date | null;
}
