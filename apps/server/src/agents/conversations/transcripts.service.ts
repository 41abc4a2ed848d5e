import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Redactor } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { MoreThan } from 'typeorm';
import { Database } from '../../platform/database/database';
import { requireBetween } from '../../platform/input';
import { Invalidations } from '../../platform/live/invalidations';
import { ServerConfig } from '../../platform/server-config';
import { TranscriptEntryEntity, type TurnEntity } from './conversation.entity';

/** Redacted already. What it leaves out stays as it was, if its key is known. */
export type EntryWrite = Pick<TranscriptEntryEntity, 'key' | 'kind'> &
  Partial<Pick<TranscriptEntryEntity, 'text' | 'status' | 'input' | 'output' | 'plan'>>;

export interface TranscriptPage {
  entries: TranscriptEntryEntity[];
  nextOffset: number;
  hasMore: boolean;
}

@Injectable()
export class TranscriptsService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly invalidations: Invalidations,
  ) {}

  /** The entries that were added or changed since `offset`. */
  async read(conversationId: string, offset: number): Promise<TranscriptPage> {
    const { pageSize } = this.config.limits;
    const revision = MoreThan(requireBetween(offset, 'offset', 0, 2 ** 31 - 1));
    const rows = await this.database
      .repository(TranscriptEntryEntity)
      .find({ where: { conversationId, revision }, order: { revision: 'ASC' }, take: pageSize + 1 });
    const entries = rows.slice(0, pageSize);
    return {
      entries: entries.toSorted((a, b) => a.position - b.position),
      nextOffset: entries.at(-1)?.revision ?? offset,
      hasMore: rows.length > pageSize,
    };
  }

  add(turn: TurnEntity, kind: 'PROMPT' | 'STEERING' | 'NOTICE', text: string): Promise<void> {
    return this.write(turn, [{ key: randomUUID(), kind, text }]);
  }

  /** With no entries, it only tells the watchers that the conversation has changed. */
  write({ id, conversationId }: TurnEntity, entries: readonly EntryWrite[]): Promise<void> {
    return this.database.transaction(async () => {
      // The row's lock makes revisions commit in order, so a reader that goes by offset misses none.
      const [{ revision } = { revision: 0 }] = await this.database.query<{ revision: number }>(
        'UPDATE conversations SET revision = revision + $2 WHERE id = $1 RETURNING revision',
        [conversationId, entries.length || 1],
      );
      for (const [index, { key, kind, text, status, input, output, plan }] of entries.entries()) {
        const values = [key, kind, text, status, input, output, plan && JSON.stringify(plan)];
        await this.database.query(
          `INSERT INTO transcript_entries AS e
             (id, created_at, conversation_id, turn_id, revision, key, kind, text, status, input, output, plan)
           VALUES (gen_random_uuid(), now(), $1, $2, $3, $4, $5, coalesce($6, ''), $7, $8, $9, $10)
           ON CONFLICT (turn_id, key) DO UPDATE SET revision = $3, text = coalesce($6, e.text), status = $7,
             input = coalesce($8, e.input), output = coalesce($9, e.output), plan = $10`,
          [conversationId, id, revision - entries.length + index + 1, ...values.map((one) => one ?? null)],
        );
      }
      await this.invalidations.publish({ kind: 'conversation', id: conversationId, version: revision });
    });
  }

  /** For when the redactor has learnt more since the entries were written. */
  async redactAgain(turn: TurnEntity, redactor: Redactor): Promise<void> {
    const entries = await this.database.repository(TranscriptEntryEntity).findBy({ turnId: turn.id });
    const changed = entries.flatMap(({ key, kind, status, text, input, output, plan }) => {
      const said = { text, input, output, plan };
      const masked = redactor.redactJson(said);
      return isDeepStrictEqual(masked, said) ? [] : { key, kind, status, ...masked };
    });
    if (changed.length > 0) await this.write(turn, changed);
  }

  /** A turn that has ended leaves no tool call looking as if it ran. */
  async close(turn: TurnEntity): Promise<void> {
    const running = await this.database
      .repository(TranscriptEntryEntity)
      .findBy({ turnId: turn.id, status: 'RUNNING' });
    await this.write(
      turn,
      running.map(({ key, kind }) => ({ key, kind, status: 'FAILED' })),
    );
  }
}
