import type { Usage } from '@countersign/agents';
import { CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Between, type FindOptionsWhere } from 'typeorm';
import type { WorkScope } from '../../base/sessions/work-scope';
import { Database } from '../../platform/database/database';
import { findByPrefix, idRange, notFound } from '../../platform/database/find-by-prefix';
import { Redaction } from '../../platform/redaction';
import { ConversationEntity, TurnEntity } from './conversation.entity';

const COLUMNS = {
  sessionId: 'session_id',
  runId: 'run_id',
  workPackageId: 'work_package_id',
  ownerId: 'owner_id',
  conversationId: 'id',
} as const;

/** Selects a `Usage`, from turns or from calls. */
export const USAGE_SUMS = `coalesce(sum(input_tokens), 0)::float8 AS "inputTokens",
  coalesce(sum(output_tokens), 0)::float8 AS "outputTokens",
  coalesce(sum(cache_read_tokens), 0)::float8 AS "cacheReadTokens",
  coalesce(sum(cache_write_tokens), 0)::float8 AS "cacheWriteTokens", sum(cost_usd) AS "costUsd"`;

export const NO_TOKENS = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0 };

export type UsageFilter = Partial<Record<keyof typeof COLUMNS, string>>;
export type ConversationFilter = Partial<Record<Exclude<keyof UsageFilter, 'conversationId'>, string | null>>;

export function scopeOf(conversation: ConversationEntity): WorkScope {
  const { ownerKind, ownerId, projectId, sessionId, runId, workPackageId } = conversation;
  return { owner: { kind: ownerKind, id: ownerId }, projectId, sessionId, runId, workPackageId };
}

@Injectable()
export class ConversationsService {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
  ) {}

  find(id: string): Promise<ConversationEntity | null> {
    return findByPrefix(this.database.repository(ConversationEntity), id);
  }

  async get(id: string): Promise<ConversationEntity> {
    return (await this.find(id)) ?? notFound('conversation', id, "Find it on its session's page.");
  }

  async list(filter: ConversationFilter): Promise<ConversationEntity[]> {
    const where: FindOptionsWhere<ConversationEntity> = {};
    for (const key of ['sessionId', 'runId', 'workPackageId', 'ownerId'] as const) {
      const id = filter[key];
      if (typeof id !== 'string') continue;
      const range = idRange(id);
      if (!range) return [];
      where[key] = Between(...range);
    }
    if (Object.keys(where).length === 0)
      throw new CountersignError(
        'BAD_INPUT',
        'Say whose conversations: give runId, workPackageId or ownerId.',
      );
    return this.database.repository(ConversationEntity).find({ where, order: { position: 'ASC' } });
  }

  turnsOf(conversationId: string): Promise<TurnEntity[]> {
    return this.database
      .repository(TurnEntity)
      .find({ where: { conversationId }, order: { position: 'ASC' } });
  }

  /** Each agent that has worked on a turn in the session, once for each role and model. */
  contributors(sessionId: string): Promise<{ role: string; agent: string; model: string | null }[]> {
    return this.database.query(
      `SELECT t.role, worker.agent, worker.model FROM turns t JOIN conversations c ON c.id = t.conversation_id, LATERAL (
         SELECT agent, model, 0 AS place FROM agent_calls WHERE turn_id = t.id AND agent <> t.agent AND failure IS NULL
         UNION SELECT t.agent, t.model, 1
       ) worker
       WHERE c.session_id = $1 AND t.started_at IS NOT NULL GROUP BY 1, 2, 3 ORDER BY min(t.position), min(place)`,
      [sessionId],
    );
  }

  /** The cost is that of the turns whose price is known, and null when none is. */
  async usage(filter: UsageFilter): Promise<Usage> {
    const given = Object.entries(filter) as [keyof UsageFilter, string][];
    const conditions = given.map(([key], index) => `c.${COLUMNS[key]} = $${index + 1}`);
    const [usage] = await this.database.query<Usage>(
      `SELECT ${USAGE_SUMS}
       FROM turns t JOIN conversations c ON c.id = t.conversation_id WHERE ${['true', ...conditions].join(' AND ')}`,
      given.map(([, id]) => id),
    );
    return usage ?? { ...NO_TOKENS, costUsd: null };
  }

  /** Sealed, not redacted: it may hold a tool call that is yet to be made exactly. */
  async saveState(conversationId: string, key: string, state: unknown): Promise<void> {
    await this.database.query(
      `INSERT INTO agent_states VALUES ($1, $2, $3)
       ON CONFLICT (conversation_id, key) DO UPDATE SET sealed = excluded.sealed`,
      [conversationId, key, this.redaction.seal(JSON.stringify(state ?? null))],
    );
  }

  async loadState(conversationId: string, key: string): Promise<unknown> {
    const [row] = await this.database.query<{ sealed: string }>(
      'SELECT sealed FROM agent_states WHERE conversation_id = $1 AND key = $2',
      [conversationId, key],
    );
    try {
      return row ? JSON.parse(this.redaction.unseal(row.sealed)) : null;
    } catch {
      // The operator's token has changed. The agent goes on from the conversation's prompts and replies.
      return null;
    }
  }
}
