import { CountersignError, hasRunEnded, shortId, statusInWords } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { QuestionsService } from '../../base/questions/questions.service';
import { currentActor } from '../../platform/auth/actor';
import type { Locked } from '../../platform/journal/lock';
import { EndingsService } from './endings.service';
import { PlanVetter } from './plan-vetter';
import type { PlanEntity } from './plan.entity';
import { PlansService } from './plans.service';
import { RunTurns } from './run-turns';
import type { RunEntity } from './run.entity';
import type { EditPlanInput } from './run.input';
import { requireUnderWay, RunsService } from './runs.service';

/** What a person can do to a run, apart from answering it. */
@Injectable()
export class RunControlsService {
  constructor(
    private readonly questions: QuestionsService,
    private readonly runs: RunsService,
    private readonly plans: PlansService,
    private readonly vetter: PlanVetter,
    private readonly turns: RunTurns,
    private readonly endings: EndingsService,
  ) {}

  pause(runId: string): Promise<RunEntity> {
    return this.change(runId, async (run) => {
      requireUnderWay(run);
      await this.runs.update(run, { paused: true });
      await this.turns.all('pause', run);
    });
  }

  /** Lifts a pause and nothing else: whatever the run has asked still waits for its answer. */
  resume(runId: string): Promise<RunEntity> {
    return this.change(runId, async (run) => {
      requireUnderWay(run);
      if (run.overBudget && !run.paused) {
        const message = `Run ${shortId(run.id)} has used up its budget. To go on, answer its question: see \`countersign question list\`.`;
        throw new CountersignError('CONFLICT', message);
      }
      if (!run.paused && (await this.runs.questions(run.id, 'OPEN')).some(({ topic }) => topic === 'job')) {
        const message = `A job of run ${shortId(run.id)} was cancelled. To go on, answer its question: see \`countersign question list\`.`;
        throw new CountersignError('CONFLICT', message);
      }
      await this.runs.update(run, { paused: false });
      if (!run.overBudget) await this.turns.all('resume', run);
      await this.runs.wake(run.id);
    });
  }

  cancel(runId: string): Promise<RunEntity> {
    return this.change(runId, async (run) => {
      if (run.status === 'CANCELLED') return;
      requireUnderWay(run);
      await this.endings.end(run, 'CANCELLED', `${currentActor().name} stopped it.`);
    });
  }

  async editPlan({ runId, plan, version }: EditPlanInput): Promise<RunEntity> {
    const seen = await this.runs.get(runId);
    const edited = await this.editable(seen);
    const draft = await this.vetter.vet(seen, plan, edited.reproduction !== null);
    return this.change(seen.id, async (run) => {
      const present = await this.editable(run);
      if (present.version !== (version ?? edited.version)) {
        throw new CountersignError(
          'STALE',
          `The run has a newer plan, version ${present.version}. Edit that one.`,
        );
      }
      await this.plans.moveTo(run, present, 'SUPERSEDED');
      await this.plans.add(run, draft, 'EDITED');
      if (hasRunEnded(run.status)) return;
      for (const question of await this.runs.questions(run.id, 'OPEN')) {
        if (question.topic === 'plan')
          await this.questions.withdraw(run.lock.guard(question), 'The plan was edited.');
      }
      await this.runs.update(run, { phase: 'PROPOSE' });
      await this.runs.wake(run.id);
    });
  }

  private async editable(run: RunEntity): Promise<PlanEntity> {
    const plan = await this.plans.latest(run.id);
    if (plan?.outcome === 'PROPOSED') return plan;
    const cause = plan ? `Plan ${plan.version} is ${statusInWords(plan.outcome)}` : 'The run has no plan';
    const message = `${cause}. Only a stored plan, or one that waits for approval, can be edited. Start a new run with your plan.`;
    throw new CountersignError('CONFLICT', message);
  }

  private async change(runId: string, work: (run: Locked<RunEntity>) => Promise<void>): Promise<RunEntity> {
    return this.runs.withLock(await this.runs.get(runId), async (run) => {
      await work(run);
      return run;
    });
  }
}
