import {
  exhaustedBudget,
  hasEnded,
  isUnderWay,
  pick,
  reproductionVerdict,
  schedule,
  type Checked,
  type RunState,
  type SessionStatus,
  type Verdict,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { SessionsService } from '../../base/sessions/sessions.service';
import { ValidationsService } from '../../change/validations/validations.service';
import { CheckFeedbackService } from './check-feedback.service';
import { isDue, type StepEntity } from './plan.entity';
import { PlansService } from './plans.service';
import { RunTurns } from './run-turns';
import { isHeld, sessionIdOf, type RunEntity } from './run.entity';
import { StepsService } from './steps.service';

export interface RunView extends RunState {
  steps: StepEntity[];
  checked: Checked | null;
}

const NOT_JUDGED = { verdict: { state: 'PENDING' }, checked: null } as const;

/** Gathers what core needs to decide a run's next move. */
@Injectable()
export class RunReader {
  constructor(
    private readonly validations: ValidationsService,
    private readonly plans: PlansService,
    private readonly steps: StepsService,
    private readonly turns: RunTurns,
    private readonly checks: CheckFeedbackService,
    private readonly sessions: SessionsService,
  ) {}

  async read(run: RunEntity): Promise<RunView> {
    const { phase } = run;
    const sessionEndedAs = await this.sessionEndedAs(run);
    const plan = phase === 'EXECUTE' || phase === 'CHECK' ? await this.plans.latest(run.id) : null;
    const steps = plan ? await this.steps.list(plan.id) : [];
    const isReproducing = Boolean(plan?.reproduction);
    const setup =
      phase === 'BEGIN' || phase === 'WORK' ? await this.validations.latestSetup(sessionIdOf(run)) : null;
    return {
      ...pick(run, ['mode', 'approval', 'dryRun', 'phase', 'iteration', 'maxIterations']),
      sessionEndedAs,
      steps,
      isReproducing,
      hasPlanner: await this.turns.hasPlanner(run),
      isHeld: isHeld(run),
      exhausted: exhaustedBudget(run.budget, await this.turns.spent(run)),
      isSetupUnderWay: isUnderWay(setup?.status ?? null),
      turn: await this.turns.awaited(run),
      needsExecutor: run.executorId === null && canGoOn(run, steps),
      ...(phase === 'CHECK' && !sessionEndedAs ? await this.judge(run, isReproducing) : NOT_JUDGED),
    };
  }

  async sessionEndedAs({ sessionId }: RunEntity): Promise<SessionStatus | null> {
    const session = sessionId === null ? null : await this.sessions.get(sessionId);
    return session && hasEnded(session.status) ? session.status : null;
  }

  private async judge(
    run: RunEntity,
    isReproducing: boolean,
  ): Promise<{ verdict: Verdict; checked: Checked | null }> {
    if (run.reproductionId === null) return this.checks.judge(sessionIdOf(run));
    const reproduction = await this.checks.resultOf(
      'reproduction',
      await this.validations.get(run.reproductionId),
    );
    if (isReproducing) return { verdict: reproductionVerdict(reproduction), checked: null };
    return this.checks.judge(sessionIdOf(run), [reproduction]);
  }
}

function canGoOn(run: RunEntity, steps: readonly StepEntity[]): boolean {
  const { start, skip } = schedule(steps, run.maxParallelSteps, (step) => isDue(step, run));
  return (
    start.length + skip.length > 0 || steps.some((step) => step.status === 'RUNNING' && isDue(step, run))
  );
}
