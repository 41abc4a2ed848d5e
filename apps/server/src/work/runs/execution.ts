import { hasRunEnded, isAgentStep, isRepeatable, schedule } from '@countersign/core';
import type { Pause } from '../../platform/jobs/pause';
import type { Locked } from '../../platform/journal/lock';
import { isDue, type StepEntity } from './plan.entity';
import { clockOf, isHeld, type RunEntity } from './run.entity';
import type { RunsService } from './runs.service';
import type { StepResult, StepRunner } from './step-runner';
import type { StepsService } from './steps.service';

interface Services {
  runs: RunsService;
  steps: StepsService;
  runner: StepRunner;
  pause: Pause;
}

interface Returned {
  step: StepEntity;
  result: StepResult;
  /** The run's count of wakes before the call, so that one during the call is not missed. */
  wakes: number;
  at: Date;
}

const INTERRUPTED =
  'The server stopped while it ran. It was not repeated, since it may have done part of its work.';

/**
 * One job's pass over a plan's steps, for as long as any of them is at work. Each time that one returns,
 * a single transaction records that and marks all that can start.
 */
export class Execution {
  private readonly calls = new Set<Promise<void>>();
  private readonly over = new AbortController();
  private returned: Returned[];
  private nudged = Promise.withResolvers<undefined>();

  /** `inputs`: the exact input of each step, by its ordinal. */
  constructor(
    private readonly services: Services,
    private run: RunEntity,
    private readonly steps: readonly StepEntity[],
    private readonly inputs: readonly Record<string, unknown>[],
  ) {
    this.returned = steps
      .filter(({ status, parkedAt }) => status === 'RUNNING' && parkedAt === null)
      .map(interrupted);
  }

  async perform(stopping: AbortSignal): Promise<void> {
    const signal = AbortSignal.any([stopping, this.over.signal]);
    signal.addEventListener('abort', () => this.nudged.resolve(undefined));
    try {
      while (!stopping.aborted) {
        this.nudged = Promise.withResolvers();
        const starting = await this.tick((run) => this.proceed(run));
        if (starting === null) return;
        for (const step of starting) this.call(step, signal);
        await this.nudged.promise;
        this.over.signal.throwIfAborted();
      }
    } finally {
      this.over.abort();
      await Promise.all(this.calls);
    }
    this.returned = this.returned.flatMap(afterStop);
    await this.tick(() => Promise.resolve(null));
    stopping.throwIfAborted();
  }

  /** Tells it how the run is now, since a person may have paused, resumed, cancelled or answered. */
  notice(run: RunEntity): void {
    const isSame =
      run.wakes === this.run.wakes && isHeld(run) === isHeld(this.run) && !hasRunEnded(run.status);
    if (!isSame) this.nudged.resolve(undefined);
  }

  /** Records what has returned, then does `next`. Null when this job is no longer the run's executor. */
  private tick(next: (run: Locked<RunEntity>) => Promise<StepEntity[] | null>): Promise<StepEntity[] | null> {
    return this.services.runs.withLock(this.run, async (run) => {
      if (run.executorId !== this.run.executorId) return null;
      this.run = run;
      for (const returned of this.returned.splice(0)) await this.record(run, returned);
      return next(run);
    });
  }

  /** Marks what starts now. With nothing at work, it hands the run back and gives null. */
  private async proceed(run: Locked<RunEntity>): Promise<StepEntity[] | null> {
    const { runs, steps, pause } = this.services;
    const held = isHeld(run) || (await pause.isOn());
    const due = (step: StepEntity): boolean => !held && isDue(step, run);
    const { start, skip } = schedule(this.steps, held ? 0 : run.maxParallelSteps, due);
    const resumed = this.steps.filter((step) => step.status === 'RUNNING' && due(step));
    await steps.moveTo(run, skip, 'SKIPPED', { error: 'A step that it depends on failed.' });
    await steps.moveTo(run, start, 'RUNNING', { parkedAt: null, startedAt: new Date() });
    for (const step of start.filter(isAgentStep))
      await steps.update(step, { deadlineMs: clockOf(run) + step.timeoutMs });
    for (const step of resumed) await steps.update(step, { parkedAt: null });

    if (this.steps.some(({ status, parkedAt }) => status === 'RUNNING' && parkedAt === null))
      return [...start, ...resumed];
    await runs.update(run, { executorId: null });
    await runs.wake(run.id);
    return null;
  }

  private call(step: StepEntity, signal: AbortSignal): void {
    const { wakes } = this.run;
    const call = this.services.runner
      .run(this.run, step, this.inputs[step.ordinal] ?? {}, signal)
      .then((result) => {
        this.returned.push({ step, result, wakes, at: new Date() });
        this.calls.delete(call);
        this.nudged.resolve(undefined);
      })
      .catch((outage: unknown) => this.over.abort(outage));
    this.calls.add(call);
  }

  private record(
    run: Locked<RunEntity>,
    { step, result, wakes, at: finishedAt }: Returned,
  ): Promise<unknown> {
    const { steps } = this.services;
    switch (result.outcome) {
      case 'succeeded':
        return steps.moveTo(run, [step], 'SUCCEEDED', { output: result.output, finishedAt });
      case 'failed':
        return steps.moveTo(run, [step], 'FAILED', {
          output: result.output,
          error: result.error,
          finishedAt,
        });
      case 'waiting':
        return steps.moveTo(run, [step], 'WAITING', { parkedAt: wakes, deadlineMs: null });
      case 'delegated':
        // It stays RUNNING, and so keeps the workspace for its agent.
        return steps.update(step, { parkedAt: wakes });
    }
  }
}

/** What is harmless to repeat stays RUNNING, for the job's next delivery. */
function afterStop(returned: Returned): Returned[] {
  const { step, result } = returned;
  if (result.outcome === 'succeeded') return [returned];
  if (result.outcome !== 'failed' || isRepeatable(step)) return [];
  return [{ ...returned, result: { ...result, error: INTERRUPTED } }];
}

/** Its tool is called again with the same key, and knows whether the call had not begun, was cut short or had ended. */
function interrupted(step: StepEntity): Returned {
  return {
    step,
    result: { outcome: isAgentStep(step) ? 'delegated' : 'waiting' },
    wakes: -1,
    at: new Date(),
  };
}
