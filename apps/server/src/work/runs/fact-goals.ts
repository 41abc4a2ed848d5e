import { isOnlyInstructions } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { FinalizeService } from '../../change/lifecycle/finalize.service';
import { currentActor } from '../../platform/auth/actor';
import { ServerConfig } from '../../platform/server-config';
import { EndingsService } from './endings.service';
import type { RunEntity } from './run.entity';
import { RunsService } from './runs.service';

const IF_A_CHANGE = 'If it was meant as a change, start a run that says what to change.';

/** A goal such as "Remember that we use pnpm." Its session's start makes the memory, which leaves nothing to plan. */
@Injectable()
export class FactGoals {
  constructor(
    private readonly config: ServerConfig,
    private readonly sessionEnd: FinalizeService,
    private readonly runs: RunsService,
    private readonly endings: EndingsService,
  ) {}

  /** Only a person's words become memories. */
  isOne(goal: string): boolean {
    const fits = Buffer.byteLength(goal) <= this.config.limits.memoryBytes;
    return fits && currentActor().kind === 'person' && isOnlyInstructions(goal);
  }

  /** Call it in the transaction that stores the run, so that no worker sees it under way. */
  endRun(started: RunEntity): Promise<RunEntity> {
    return this.runs.withLock(started, async (run) => {
      const [status, tense] = run.dryRun
        ? (['DRY_RUN', 'would be'] as const)
        : (['COMPLETED', 'is'] as const);
      await this.endings.end(
        run,
        status,
        `The goal is only a fact, which ${tense} remembered. ${IF_A_CHANGE}`,
      );
      return run;
    });
  }

  /** It has nothing to review, so it stays out of the inbox. */
  async endSession(sessionId: string): Promise<void> {
    await this.sessionEnd.finalize({ sessionId, status: 'COMPLETED' });
  }
}
