import { closingReport, type PlanOutcome, type RunEnding } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { QuestionsService } from '../../base/questions/questions.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { CheckFeedbackService } from './check-feedback.service';
import { PlansService } from './plans.service';
import { RunTurns } from './run-turns';
import type { RunEntity } from './run.entity';
import { RunsService } from './runs.service';
import { StepsService } from './steps.service';

const OUTCOMES: Partial<Record<RunEnding, PlanOutcome>> = { COMPLETED: 'SUCCEEDED', FAILED: 'FAILED' };

@Injectable()
export class EndingsService {
  constructor(
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly questions: QuestionsService,
    private readonly runs: RunsService,
    private readonly plans: PlansService,
    private readonly steps: StepsService,
    private readonly turns: RunTurns,
    private readonly checks: CheckFeedbackService,
  ) {}

  /** Stops all that is under way, writes the report and lets go of the session. */
  async end(
    run: Locked<RunEntity>,
    status: RunEnding,
    reason: string | null,
    feedback?: string,
  ): Promise<void> {
    await this.closePlan(run, status, [reason, feedback].filter(Boolean).join('\n\n'));
    const summary = this.redaction.text(await this.report(run, status, reason, feedback));
    // Ended first, so that what follows wakes nothing.
    await this.runs.moveTo(run, status, { summary, endedAt: new Date(), paused: false, executorId: null });
    await this.turns.all('cancel', run);
    for (const question of await this.runs.questions(run.id, 'OPEN')) {
      await this.questions.withdraw(run.lock.guard(question), 'The run has ended.');
    }
    if (run.sessionId === null) return;
    if (status === 'CANCELLED') await this.checks.stop(run.sessionId);
    await this.sessions.setDriver(run.sessionId, null);
  }

  private async closePlan(run: Locked<RunEntity>, status: RunEnding, why: string): Promise<void> {
    const plan = await this.plans.latest(run.id);
    if (plan?.outcome === 'APPROVED')
      await this.plans.moveTo(run, plan, OUTCOMES[status] ?? 'CANCELLED', why);
    const isStored = status === 'PLANNED' || status === 'DRY_RUN';
    if (plan?.outcome === 'PROPOSED' && !isStored) await this.plans.moveTo(run, plan, 'CANCELLED');
  }

  private async report(
    run: RunEntity,
    status: RunEnding,
    reason: string | null,
    feedback?: string,
  ): Promise<string> {
    const plans = [];
    for (const { id, version, outcome } of await this.plans.list(run.id)) {
      plans.push({ version, outcome, steps: await this.steps.list(id) });
    }
    return closingReport({
      status,
      reason,
      plans,
      agentTurns: run.mode === 'AGENT' ? run.iteration : 0,
      failure: run.mode === 'AGENT' ? (feedback ?? null) : null,
      reproduction: (await this.plans.reproducing(run.id))?.reproduction ?? null,
      checked: run.checked,
      spent: await this.turns.spent(run),
    });
  }
}
