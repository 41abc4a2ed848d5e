import { quoteMemory, withoutQuotes } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Journal } from '../../platform/journal/journal';
import type { Aggregate } from '../../platform/journal/lock';
import { ConversationsService } from '../conversations/conversations.service';
import { MEMORY, type UnsavedMemory } from './memory-store';

const OF_OWNERS = 'conversation_id IN (SELECT id FROM conversations WHERE owner_id = ANY($1))';
/** Where the output of a tool is kept. */
const OUTPUTS = { tool_calls: 'owner_id = ANY($1)', transcript_entries: OF_OWNERS };

/** A tool's result is stored with its conversation, so the memories that one quotes are tracked, to erase them there. */
@Injectable()
export class MemoryQuotes {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly conversations: ConversationsService,
  ) {}

  /** Leaves out any that has been forgotten meanwhile. */
  async quote(owner: Aggregate, memories: readonly UnsavedMemory[]): Promise<object[]> {
    const rows = await this.journal.withLock(MEMORY, () =>
      this.database.query<{ id: string }>(
        `INSERT INTO memory_quotes SELECT id, $2 FROM memories WHERE id = ANY($1)
         ON CONFLICT (memory_id, owner_id) DO UPDATE SET owner_id = $2 RETURNING memory_id AS id`,
        [memories.map(({ id }) => id), owner.id],
      ),
    );
    return memories
      .filter(({ id }) => rows.some((row) => row.id === id))
      .map((memory) => ({ text: quoteMemory(memory), source: memory.source, confidence: memory.confidence }));
  }

  /** Returns how many stored copies of tools' results it changed. */
  async erase(memoryIds: readonly string[]): Promise<number> {
    const owners = await this.database.query<{ id: string }>(
      'DELETE FROM memory_quotes WHERE memory_id = ANY($1) RETURNING owner_id AS id',
      [memoryIds],
    );
    if (owners.length === 0) return 0;
    const ownerIds = owners.map(({ id }) => id);
    const forgotten = new Set(memoryIds);
    return (await this.eraseInOutputs(ownerIds, forgotten)) + (await this.eraseInStates(ownerIds, forgotten));
  }

  private async eraseInOutputs(ownerIds: string[], forgotten: ReadonlySet<string>): Promise<number> {
    let changed = 0;
    for (const [table, ofOwners] of Object.entries(OUTPUTS)) {
      const rows = await this.database.query<{ output: string }>(
        `SELECT DISTINCT output FROM ${table} WHERE ${ofOwners} AND output LIKE '%[memory %'`,
        [ownerIds],
      );
      for (const { output } of rows) {
        const erased = withoutQuotes(output, forgotten);
        if (erased === output) continue;
        const sql = `UPDATE ${table} SET output = $3 WHERE ${ofOwners} AND output = $2 RETURNING 1`;
        changed += (await this.database.query(sql, [ownerIds, output, erased])).length;
      }
    }
    return changed;
  }

  private async eraseInStates(ownerIds: string[], forgotten: ReadonlySet<string>): Promise<number> {
    const states = await this.database.query<{ id: string; key: string }>(
      `SELECT conversation_id AS id, key FROM agent_states WHERE ${OF_OWNERS} FOR UPDATE`,
      [ownerIds],
    );
    let changed = 0;
    for (const { id, key } of states) {
      const state = await this.conversations.loadState(id, key);
      const erased = JSON.stringify(state, (_, value: unknown) =>
        typeof value === 'string' ? withoutQuotes(value, forgotten) : value,
      );
      if (erased === JSON.stringify(state)) continue;
      await this.conversations.saveState(id, key, JSON.parse(erased));
      changed += 1;
    }
    return changed;
  }
}
