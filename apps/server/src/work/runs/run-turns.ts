import {
  CountersignError,
  exhaustedBudget,
  hasRunEnded,
  outcomeOfTurn,
  type Amounts,
  type TurnOutcome,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { TurnsService } from '../../agents/conversations/turns.service';
import { AgentsService } from '../../base/settings/agents.service';
import { clockOf, type RunEntity } from './run.entity';
import type { RunUsage } from './run.model';
import { RunsService } from './runs.service';

/** The turns of a run's planner and agents, taken together. */
@Injectable()
export class RunTurns implements OnModuleInit {
  constructor(
    private readonly agents: AgentsService,
    private readonly turns: TurnsService,
    private readonly runs: RunsService,
  ) {}

  onModuleInit(): void {
    this.turns.addBudget(async ({ runId }) => {
      if (runId === null) return 'continue';
      const run = await this.runs.get(runId);
      // A person may go on with the conversation after the run, when nothing would resume a paused turn.
      if (hasRunEnded(run.status)) return 'continue';
      // The turn may have spent something since its last call.
      await this.runs.invalidate(runId);
      if (exhaustedBudget(run.budget, await this.spent(run)) === null) return 'continue';
      await this.runs.wake(runId);
      return 'pause';
    });
  }

  async hasPlanner({ agent }: RunEntity): Promise<boolean> {
    try {
      await this.agents.require('planner', agent);
      return true;
    } catch (error) {
      if (error instanceof CountersignError) return false;
      throw error;
    }
  }

  async awaited({ turnId }: RunEntity): Promise<TurnOutcome | null> {
    return turnId === null ? null : outcomeOfTurn(await this.turns.get(turnId));
  }

  async usage(run: RunEntity): Promise<RunUsage> {
    return { ...(await this.turns.usage({ runId: run.id })), durationMs: clockOf(run) };
  }

  async spent(run: RunEntity): Promise<Amounts> {
    const { inputTokens, outputTokens, costUsd, durationMs } = await this.usage(run);
    return { tokens: inputTokens + outputTokens, costUsd, durationMs };
  }

  /** Acts on every turn that has not ended. */
  async all(action: 'pause' | 'resume' | 'cancel', run: RunEntity): Promise<void> {
    for (const { id } of await this.turns.unfinished({ runId: run.id })) await this.turns[action](id);
  }
}
