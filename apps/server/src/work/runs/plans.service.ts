import {
  CountersignError,
  highestRisk,
  PLAN_TRANSITIONS,
  plural,
  statusInWords,
  transition,
  type PlanDocument,
  type PlanOutcome,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { NotesService } from '../../base/sessions/notes.service';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { eventOf } from '../../platform/journal/events';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import type { Draft } from './plan-vetter';
import { PlanEntity, type PlanSource } from './plan.entity';
import type { RunEntity } from './run.entity';
import { RunsService } from './runs.service';
import { StepsService } from './steps.service';

/** Keeps every version of a run's plan. */
@Injectable()
export class PlansService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly notes: NotesService,
    private readonly runs: RunsService,
    private readonly steps: StepsService,
  ) {}

  list(runId: string): Promise<PlanEntity[]> {
    return rowsWith(this.database.repository(PlanEntity), 'runId', runId, { version: 'ASC' });
  }

  latest(runId: string): Promise<PlanEntity | null> {
    return this.database.repository(PlanEntity).findOne({ where: { runId }, order: { version: 'DESC' } });
  }

  /** For the phases that only a run with a plan reaches. */
  async current(runId: string): Promise<PlanEntity> {
    const plan = await this.latest(runId);
    if (!plan) throw new Error(`Run ${runId} has no plan.`);
    return plan;
  }

  /** The plan of a DEBUG run whose command has shown the failure. */
  async reproducing(runId: string): Promise<PlanEntity | null> {
    return (
      (await this.list(runId)).find((plan) => plan.reproduction !== null && plan.outcome === 'SUCCEEDED') ??
      null
    );
  }

  /** As its author wrote it, secrets included. Only for executing it. */
  exact({ document, sealedDocument }: PlanEntity): PlanDocument {
    if (sealedDocument === null) return document;
    try {
      return JSON.parse(this.redaction.unseal(sealedDocument)) as PlanDocument;
    } catch (cause) {
      const message =
        'The plan holds a secret that was sealed under another token. Start a new run with the plan.';
      throw new CountersignError('STALE', message, { cause });
    }
  }

  async add(run: Locked<RunEntity>, draft: Draft, source: PlanSource): Promise<void> {
    const document = this.redaction.json(draft.document);
    const exact = JSON.stringify(draft.document);
    const plan = await insertRecord(this.database.repository(PlanEntity), {
      runId: run.id,
      version: ((await this.latest(run.id))?.version ?? 0) + 1,
      source,
      summary: this.redaction.optionalText(document.summary),
      reproduction: document.reproduction ?? null,
      document,
      sealedDocument: JSON.stringify(document) === exact ? null : this.redaction.seal(exact),
      risk: highestRisk(draft.risks),
      outcome: 'PROPOSED',
    });
    const steps = this.redaction.json(draft.steps);
    await this.steps.add(plan.id, steps);
    await this.runs.record(run, {
      type: 'plan.proposed',
      summary: `Plan ${plan.version} has ${plural(steps.length, 'step')}, and ${plan.risk.toLowerCase()} risk.`,
      data: { planId: plan.id, version: plan.version, source },
    });
    if (run.sessionId === null) return;
    const planSteps = steps.map(({ key, description, tool, skill }) => ({
      title: description,
      details: `Plan ${plan.version}, step ${key}: ${tool ?? skill ?? ''}`,
    }));
    await this.notes.addPlanSteps(run.lock, planSteps);
  }

  begin(plan: PlanEntity, startCheckpointId: string): Promise<PlanEntity> {
    return updateRecord(this.database.repository(PlanEntity), plan, { startCheckpointId });
  }

  /** The only way to another outcome. */
  async moveTo(
    run: Locked<RunEntity>,
    plan: PlanEntity,
    to: PlanOutcome,
    why: string | null = null,
  ): Promise<void> {
    const outcome = transition(PLAN_TRANSITIONS, `Plan ${plan.version}`, plan.outcome, to);
    const feedback = this.redaction.optionalText(why);
    await updateRecord(this.database.repository(PlanEntity), plan, { outcome, feedback });
    const verb = outcome === 'SUCCEEDED' || outcome === 'FAILED' ? '' : 'was ';
    await this.runs.record(run, {
      type: eventOf('plan', outcome),
      summary: `Plan ${plan.version} ${verb}${statusInWords(outcome)}.`,
      data: { planId: plan.id, version: plan.version, feedback },
    });
    if (outcome !== 'APPROVED') await this.steps.cancelUnfinished(run, plan.id);
  }
}
