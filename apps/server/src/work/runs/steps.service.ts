import { randomUUID } from 'node:crypto';
import {
  hasStepEnded,
  STEP_TRANSITIONS,
  stepsSummary,
  transition,
  type PlannedStep,
  type StepStatus,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Any, type ObjectLiteral } from 'typeorm';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { findByPrefix } from '../../platform/database/find-by-prefix';
import { updateRecord } from '../../platform/database/record.entity';
import { eventOf } from '../../platform/journal/events';
import type { Locked } from '../../platform/journal/lock';
import { StepEntity } from './plan.entity';
import type { RunEntity } from './run.entity';
import { RunsService } from './runs.service';

type StepChanges = Partial<Omit<StepEntity, keyof PlannedStep | 'id' | 'status'>>;

/** PostgreSQL takes 65,535 values in one statement. */
const ROWS_PER_INSERT = 500;

/** Keeps the steps. */
@Injectable()
export class StepsService {
  constructor(
    private readonly database: Database,
    private readonly runs: RunsService,
  ) {}

  find(id: string): Promise<StepEntity | null> {
    return findByPrefix(this.database.repository(StepEntity), id);
  }

  list(planId: string): Promise<StepEntity[]> {
    return rowsWith(this.database.repository(StepEntity), 'planId', planId, { ordinal: 'ASC' });
  }

  async add(planId: string, steps: readonly PlannedStep[]): Promise<void> {
    const shared = { planId, status: 'PENDING', createdAt: new Date() };
    const rows = steps.map((step, ordinal) => ({ ...step, ...shared, id: randomUUID(), ordinal }));
    for (let from = 0; from < rows.length; from += ROWS_PER_INSERT) {
      await this.database
        .repository<ObjectLiteral>(StepEntity)
        .insert(rows.slice(from, from + ROWS_PER_INSERT));
    }
  }

  update(step: StepEntity, changes: StepChanges): Promise<StepEntity> {
    return updateRecord<StepEntity>(this.database.repository(StepEntity), step, changes);
  }

  /** The only way to another status. Steps that move together share one journal entry. */
  async moveTo(
    run: Locked<RunEntity>,
    steps: readonly StepEntity[],
    to: StepStatus,
    changes: StepChanges = {},
  ): Promise<void> {
    if (steps.length === 0) return;
    for (const step of steps) {
      Object.assign(step, changes, {
        status: transition(STEP_TRANSITIONS, `Step ${step.key}`, step.status, to),
      });
    }
    const stepIds = steps.map(({ id }) => id);
    await this.database.repository(StepEntity).update({ id: Any(stepIds) }, { ...changes, status: to });
    await this.runs.record(run, {
      type: eventOf('step', to),
      summary: stepsSummary(steps, to),
      data: { stepIds, error: changes.error },
    });
  }

  async cancelUnfinished(run: Locked<RunEntity>, planId: string): Promise<void> {
    const unfinished = (await this.list(planId)).filter(({ status }) => !hasStepEnded(status));
    const running = unfinished.filter(({ status }) => status === 'RUNNING');
    const others = unfinished.filter(({ status }) => status !== 'RUNNING');
    await this.moveTo(run, running, 'CANCELLED', { parkedAt: null, finishedAt: new Date() });
    await this.moveTo(run, others, 'CANCELLED', { parkedAt: null });
  }
}
