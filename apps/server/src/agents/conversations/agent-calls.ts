import type { Spending } from '@countersign/agents';
import { truncate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Redaction } from '../../platform/redaction';
import type { TurnEntity } from './conversation.entity';
import type { ModelUsageModel } from './conversation.model';
import { USAGE_SUMS } from './conversations.service';
import { TranscriptsService } from './transcripts.service';

const LONGEST_MODEL_NAME = 200;

/** The record of each call, under the agent that had the turn at that moment. The turn keeps their sum. */
@Injectable()
export class AgentCalls {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly transcripts: TranscriptsService,
  ) {}

  async spend(turn: TurnEntity, spending: Spending): Promise<void> {
    const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd = null } = spending;
    const tokens = [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens].map((count = 0) =>
      Math.round(count),
    );
    const model = spending.model
      ? truncate(this.redaction.text(spending.model), LONGEST_MODEL_NAME)
      : turn.model;
    await this.database.query(
      `WITH call AS (
         INSERT INTO agent_calls (id, created_at, turn_id, agent, model, cost_usd,
           input_tokens, output_tokens, cache_read_tokens, cache_write_tokens)
         VALUES (gen_random_uuid(), $9, $1, $2, $3, $4, $5, $6, $7, $8)
       )
       UPDATE turns SET cost_usd = coalesce(cost_usd + $4, cost_usd, $4),
         input_tokens = input_tokens + $5, output_tokens = output_tokens + $6,
         cache_read_tokens = cache_read_tokens + $7, cache_write_tokens = cache_write_tokens + $8
       WHERE id = $1`,
      [turn.id, turn.agent, model, costUsd, ...tokens, new Date()],
    );
    await this.transcripts.write(turn, []);
  }

  /** For a failure that the turn outlives, by a wait or a fallback. */
  async fail({ id, agent, model }: TurnEntity, cause: string): Promise<void> {
    await this.database.query(
      `INSERT INTO agent_calls (id, created_at, turn_id, agent, model, failure)
       VALUES (gen_random_uuid(), $1, $2, $3, $4, $5)`,
      [new Date(), id, agent, model, this.redaction.text(cause)],
    );
  }

  byModel(turnId: string): Promise<ModelUsageModel[]> {
    return this.database.query(
      `SELECT agent, model, ${USAGE_SUMS} FROM agent_calls
       WHERE turn_id = $1 AND failure IS NULL GROUP BY 1, 2 ORDER BY min(position)`,
      [turnId],
    );
  }
}
