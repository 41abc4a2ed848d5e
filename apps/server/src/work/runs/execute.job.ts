import { CountersignError } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Pause } from '../../platform/jobs/pause';
import { Invalidations } from '../../platform/live/invalidations';
import { ServerConfig } from '../../platform/server-config';
import { Leases } from '../../platform/team/leases';
import { EndingsService } from './endings.service';
import { Execution } from './execution';
import { PlansService } from './plans.service';
import type { RunEntity } from './run.entity';
import { RunsService } from './runs.service';
import { StepRunner } from './step-runner';
import { StepsService } from './steps.service';

export const EXECUTE_QUEUE: Queue<{ runId: string; executorId: string; projectId: string }> = {
  name: 'run-execute',
};

@Injectable()
export class ExecuteJob implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly jobs: Jobs,
    private readonly pause: Pause,
    private readonly invalidations: Invalidations,
    private readonly runs: RunsService,
    private readonly plans: PlansService,
    private readonly steps: StepsService,
    private readonly runner: StepRunner,
    private readonly endings: EndingsService,
    private readonly leases: Leases,
  ) {}

  onModuleInit(): void {
    const { runs: workers, runsPerProject: perProject } = this.config.settings.concurrency;
    this.jobs.handle(EXECUTE_QUEUE, { workers, perProject }, ({ runId, executorId }, stopping) =>
      this.leases.run(`execution ${executorId}`, () => this.take(runId, executorId, stopping), stopping),
    );
  }

  private async take(runId: string, executorId: string, stopping: AbortSignal): Promise<void> {
    const run = await this.runs.get(runId);
    if (run.executorId !== executorId) return;
    try {
      await this.execute(run, stopping);
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      await this.runs.withLock(run, async (locked) => {
        if (locked.executorId === executorId) await this.endings.end(locked, 'FAILED', error.message);
      });
    }
  }

  private async execute(run: RunEntity, stopping: AbortSignal): Promise<void> {
    const { runs, steps, runner, pause } = this;
    const plan = await this.plans.current(run.id);
    const inputs = this.plans.exact(plan).steps.map(({ input }) => input);
    const execution = new Execution({ runs, steps, runner, pause }, run, await steps.list(plan.id), inputs);
    const watching = new AbortController();
    const look = async (): Promise<null> => {
      // A look that fails is made up for by the next one.
      execution.notice(await runs.get(run.id).catch(() => run));
      return null;
    };
    this.invalidations.until({ kind: 'run', id: run.id }, look, watching.signal).catch(() => undefined);
    try {
      await execution.perform(stopping);
    } finally {
      watching.abort();
    }
  }
}
