import type { PlanDocument, PlanOutcome, RiskLevel, StepStatus } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { RecordEntity } from '../../platform/database/record.entity';
import { clockOf, type RunEntity } from './run.entity';

export type PlanSource = 'PLANNER' | 'USER' | 'EDITED';

@Entity('run_plans')
export class PlanEntity extends RecordEntity {
  @Column('uuid')
  runId!: string;

  @Column('integer')
  version!: number;

  @Column('text')
  source!: PlanSource;

  @Column('text', { nullable: true })
  summary!: string | null;

  @Column('text', { nullable: true })
  reproduction!: string | null;

  /** Redacted. */
  @Column('json')
  document!: PlanDocument;

  /** The exact document, kept only when redaction changed it. */
  @Column('text', { nullable: true })
  sealedDocument!: string | null;

  @Column('text')
  risk!: RiskLevel;

  @Column('text')
  outcome!: PlanOutcome;

  @Column('text', { nullable: true })
  feedback!: string | null;

  /** Where the workspace goes back to if it fails. */
  @Column('uuid', { nullable: true })
  startCheckpointId!: string | null;
}

@Entity('run_steps')
export class StepEntity extends RecordEntity {
  @Column('uuid')
  planId!: string;

  /** Its index in the plan's document. */
  @Column('integer')
  ordinal!: number;

  @Column('text')
  key!: string;

  @Column('text')
  description!: string;

  @Column('text', { nullable: true })
  tool!: string | null;

  @Column('text', { nullable: true })
  skill!: string | null;

  /** Redacted. */
  @Column('json')
  input!: Record<string, unknown>;

  @Column('text', { array: true })
  dependsOn!: string[];

  @Column('text', { array: true, nullable: true })
  writes!: string[] | null;

  @Column('integer')
  timeoutMs!: number;

  @Column('text')
  risk!: RiskLevel;

  @Column('text')
  riskReason!: string;

  @Column('text')
  status!: StepStatus;

  /** Under EVERY_STEP: null until a person has answered for this step. */
  @Column('boolean', { nullable: true })
  approved!: boolean | null;

  /** The run's count of wakes when its tool said to wait. Null unless it waits, with no call under way. */
  @Column('integer', { nullable: true })
  parkedAt!: number | null;

  /** By the run's clock. Only for an agent's step: other tools keep their own time. */
  @Column('bigint', { nullable: true })
  deadlineMs!: number | null;

  @Column('text', { nullable: true })
  output!: string | null;

  @Column('text', { nullable: true })
  error!: string | null;

  @Column('timestamptz', { nullable: true })
  startedAt!: Date | null;

  @Column('timestamptz', { nullable: true })
  finishedAt!: Date | null;
}

export function isOverdue({ deadlineMs }: StepEntity, run: RunEntity): boolean {
  return deadlineMs !== null && clockOf(run) >= deadlineMs;
}

/** Whether a waiting step's tool is worth calling again. */
export function isDue(step: StepEntity, run: RunEntity): boolean {
  return step.parkedAt !== null && (run.wakes > step.parkedAt || isOverdue(step, run));
}
