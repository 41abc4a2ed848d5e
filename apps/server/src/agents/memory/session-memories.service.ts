import { LOW_CONFIDENCE, type MemorySource, plural, type Statement, truncate } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { z } from 'zod';
import { sessionAggregate } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { Journal } from '../../platform/journal/journal';
import { JournalReader } from '../../platform/journal/journal-reader';
import { ServerConfig } from '../../platform/server-config';
import { MEMORY, MemoryStore, type UnsavedMemory } from './memory-store';
import { MemoryWriter } from './memory-writer';
import { MemoryUseEntity, type MemoryUseKind } from './memory.entity';
import type { MemoryAuditModel, SessionMemoryModel } from './memory.model';

const CAPTURED = 'memory.captured';
/** An entry that was erased names no memory. */
const capturedSchema = z.object({ memoryId: z.string().optional() });
const LONGEST_QUOTE = 200;
const VERBS: Record<MemorySource, string> = {
  EXPLICIT: 'Remembered',
  IMPORTED: 'Remembered',
  OBSERVED: 'Observed',
  INFERRED: 'An agent proposed',
};

export interface Origin {
  projectId: string | null;
  sessionId: string | null;
}

/** Which memories a session gave rise to, and which its prompts were given. */
@Injectable()
export class SessionMemoriesService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly journalReader: JournalReader,
    private readonly store: MemoryStore,
    private readonly writer: MemoryWriter,
  ) {}

  async list(sessionId: string): Promise<SessionMemoryModel[]> {
    const uses = await this.database
      .repository(MemoryUseEntity)
      .find({ where: { sessionId }, order: { position: 'ASC' } });
    const { memories } = await this.store.read(uses.map(({ memoryId }) => memoryId));
    return uses.flatMap(({ memoryId, kind, roles, correctedAt }) => {
      const memory = memories.get(memoryId);
      return memory ? [{ memory, kind, roles, correctedAt }] : [];
    });
  }

  /** For a by-product: the prompt, answer or review must go through, even when its memory cannot be kept. */
  async captureIfFit(origin: Origin, statement: Statement): Promise<void> {
    if (origin.projectId === null && statement.scope !== 'USER') return;
    if (Buffer.byteLength(statement.text) <= this.config.limits.memoryBytes)
      await this.capture(origin, statement);
  }

  /** All that an agent can do. It names no conflict group, so it cannot supersede what a person said. */
  propose(origin: Origin, { text, domain }: Pick<Statement, 'text' | 'domain'>): Promise<UnsavedMemory> {
    return this.capture(origin, {
      text,
      domain,
      scope: 'PROJECT',
      source: 'INFERRED',
      confidence: LOW_CONFIDENCE,
    });
  }

  async recordGiven(
    sessionId: string | null,
    memories: readonly UnsavedMemory[],
    role: string,
  ): Promise<void> {
    if (sessionId === null || memories.length === 0) return;
    const session = sessionAggregate(sessionId);
    const memoryIds = memories.map(({ id }) => id);
    await this.journal.withLock(session, async () => {
      await this.journal.withLock(MEMORY, () => this.addUses(sessionId, memoryIds, 'GIVEN', [role]));
      const summary = `Gave ${plural(memoryIds.length, 'memory', 'memories')} to the ${role}.`;
      await this.journal.record(session, { type: 'memory.given', summary, data: { memoryIds, role } });
    });
  }

  /** A session's lock comes before the memories' lock, so take these first when `erase` is to follow. */
  async lockCapturers(memoryIds: readonly string[]): Promise<void> {
    for (const sessionId of await this.capturers(memoryIds)) {
      await this.journal.withLock(sessionAggregate(sessionId), () => Promise.resolve());
    }
  }

  async erase(
    memoryIds: readonly string[],
  ): Promise<Pick<MemoryAuditModel, 'journalEntries' | 'sessionLinks'>> {
    const forgotten = new Set(memoryIds);
    let journalEntries = 0;
    for (const session of (await this.capturers(memoryIds)).map(sessionAggregate)) {
      const entryIds = (await this.journalReader.all(session))
        .filter(
          ({ type, data }) => type === CAPTURED && forgotten.has(capturedSchema.parse(data).memoryId ?? ''),
        )
        .map(({ id }) => id);
      await this.journal.erase(session, entryIds);
      journalEntries += entryIds.length;
    }
    const { affected } = await this.database.repository(MemoryUseEntity).delete({ memoryId: Any(memoryIds) });
    return { journalEntries, sessionLinks: affected ?? 0 };
  }

  /** A fact that was known does not count as captured, so that undoing a capture cannot delete an older memory. */
  private async capture({ projectId, sessionId }: Origin, statement: Statement): Promise<UnsavedMemory> {
    if (sessionId === null) return (await this.writer.saveOne({ statement, projectId })).memory;
    const session = sessionAggregate(sessionId);
    return this.journal.withLock(session, async () => {
      const { memory, isNew } = await this.writer.saveOne({ statement, projectId });
      if (!isNew) return memory;
      await this.addUses(sessionId, [memory.id], 'CAPTURED', []);
      const summary = `${VERBS[memory.source]}: ${truncate(memory.text, LONGEST_QUOTE)}`;
      await this.journal.record(session, { type: CAPTURED, summary, data: { memoryId: memory.id } });
      return memory;
    });
  }

  private async capturers(memoryIds: readonly string[]): Promise<string[]> {
    const uses = await this.database
      .repository(MemoryUseEntity)
      .findBy({ memoryId: Any(memoryIds), kind: 'CAPTURED' });
    return [...new Set(uses.map(({ sessionId }) => sessionId))].sort();
  }

  /** Skips any that has been forgotten meanwhile. */
  private async addUses(
    sessionId: string,
    memoryIds: readonly string[],
    kind: MemoryUseKind,
    roles: string[],
  ): Promise<void> {
    await this.database.query(
      `INSERT INTO memory_uses AS old (id, created_at, session_id, memory_id, kind, roles)
       SELECT gen_random_uuid(), now(), $1, id, $3, $4 FROM memories WHERE id = ANY($2) ORDER BY array_position($2, id)
       ON CONFLICT (session_id, memory_id, kind) DO UPDATE SET roles = old.roles || excluded.roles
       WHERE NOT old.roles @> excluded.roles`,
      [sessionId, memoryIds, kind, roles],
    );
  }
}
