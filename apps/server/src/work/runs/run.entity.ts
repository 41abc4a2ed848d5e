import type { Amounts, ApprovalLevel, Checked, RunMode, RunPhase, RunStatus } from '@countersign/core';
import { Column, Entity } from 'typeorm';
import { sessionAggregate } from '../../base/sessions/sessions.service';
import type { WorkScope } from '../../base/sessions/work-scope';
import { RecordEntity } from '../../platform/database/record.entity';
import type { Aggregate } from '../../platform/journal/lock';

@Entity('runs')
export class RunEntity extends RecordEntity {
  @Column('uuid')
  projectId!: string;

  /** Null only in a dry run. */
  @Column('uuid', { nullable: true })
  sessionId!: string | null;

  @Column('uuid', { nullable: true })
  sourceRunId!: string | null;

  /** Null in a run from before they had one, which follows the project's. */
  @Column('text', { nullable: true })
  targetBranch!: string | null;

  @Column('text')
  goal!: string;

  @Column('text')
  mode!: RunMode;

  @Column('text')
  approval!: ApprovalLevel;

  @Column('boolean')
  dryRun!: boolean;

  @Column('text', { nullable: true })
  agent!: string | null;

  @Column('text', { nullable: true })
  model!: string | null;

  @Column('text', { nullable: true })
  effort!: string | null;

  @Column('integer')
  maxIterations!: number;

  @Column('integer')
  maxParallelSteps!: number;

  /** The budget as it was first given, which is also what each extension adds. */
  @Column('jsonb')
  allowance!: Amounts;

  @Column('jsonb')
  budget!: Amounts;

  /** Until the run ends, this follows from its phase, its holds and its open questions. */
  @Column('text')
  status!: RunStatus;

  @Column('text')
  phase!: RunPhase;

  @Column('boolean')
  paused!: boolean;

  @Column('boolean')
  overBudget!: boolean;

  @Column('integer')
  iteration!: number;

  /** What the planner or the agent is told: answers, feedback, and how earlier attempts went. */
  @Column('jsonb')
  observations!: string[];

  /** Why the planner's latest replies could not be used. */
  @Column('jsonb')
  replyFaults!: string[];

  @Column('boolean')
  wasReferred!: boolean;

  /** The turn that this phase waits for. */
  @Column('uuid', { nullable: true })
  turnId!: string | null;

  /** In AGENT mode, where the next attempt goes on. */
  @Column('uuid', { nullable: true })
  conversationId!: string | null;

  /** The validation that runs the reproduction on the latest attempt. */
  @Column('uuid', { nullable: true })
  reproductionId!: string | null;

  /** Names the one job that may execute steps. */
  @Column('uuid', { nullable: true })
  executorId!: string | null;

  /** Counts the events that a waiting step may have waited for. */
  @Column('integer')
  wakes!: number;

  @Column('bigint')
  workedMs!: number;

  @Column('timestamptz', { nullable: true })
  workingSince!: Date | null;

  /** When a job that is already queued will look at its time limits. */
  @Column('timestamptz', { nullable: true })
  alarmAt!: Date | null;

  @Column('jsonb', { nullable: true })
  checked!: Checked | null;

  @Column('text', { nullable: true })
  summary!: string | null;

  @Column('timestamptz', { nullable: true })
  endedAt!: Date | null;
}

/** A run shares its session's lock and journal. A dry run has its own. */
export function ownerOfRun({ id, sessionId }: RunEntity): Aggregate {
  return sessionId === null ? { kind: 'run', id } : sessionAggregate(sessionId);
}

export function scopeOfRun(run: RunEntity): WorkScope {
  const { id: runId, projectId, sessionId } = run;
  return { owner: ownerOfRun(run), projectId, sessionId, runId, workPackageId: null };
}

/** For the phases that a dry run never reaches. */
export function sessionIdOf({ id, sessionId }: RunEntity): string {
  if (sessionId === null) throw new Error(`The dry run ${id} has no session.`);
  return sessionId;
}

export function isHeld({ paused, overBudget }: RunEntity): boolean {
  return paused || overBudget;
}

/** The run's own clock, which stands still while it waits for a person. */
export function clockOf({ workedMs, workingSince }: RunEntity): number {
  return workedMs + (workingSince ? Date.now() - workingSince.getTime() : 0);
}
