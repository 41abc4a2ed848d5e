import { hasExpired, plural, revivedBy } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { LessThanOrEqual } from 'typeorm';
import { Database } from '../../platform/database/database';
import { Journal } from '../../platform/journal/journal';
import { requireVersion } from '../../platform/versions';
import { MemoryQuotes } from './memory-quotes';
import { MEMORY, MemoryStore, versionOfMemory } from './memory-store';
import { MemoryEntity } from './memory.entity';
import type { MemoryInput } from './memory.input';
import type { MemoryAuditModel } from './memory.model';
import { SessionMemoriesService } from './session-memories.service';

/** Deletes memories with all that refers to them, in one transaction, and counts what really went. */
@Injectable()
export class ForgettingService {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly quotes: MemoryQuotes,
    private readonly store: MemoryStore,
    private readonly sessionMemories: SessionMemoriesService,
  ) {}

  async forget({ memoryId, version }: MemoryInput): Promise<MemoryAuditModel> {
    return this.remove([(await this.store.get(memoryId)).id], (memory) => {
      requireVersion('The memory', versionOfMemory(memory), version);
      return true;
    });
  }

  async forgetAll(memoryIds: string[]): Promise<void> {
    await this.remove(memoryIds, () => true);
  }

  async purgeExpired(): Promise<MemoryAuditModel> {
    const now = new Date();
    const expired = await this.database
      .repository(MemoryEntity)
      .find({ select: { id: true }, where: { validUntil: LessThanOrEqual(now) } });
    // One may be said again, or promoted, before the lock is ours.
    return this.remove(
      expired.map(({ id }) => id),
      (memory) => hasExpired(memory, now),
    );
  }

  private remove(
    candidateIds: string[],
    stillGoes: (memory: MemoryEntity) => boolean,
  ): Promise<MemoryAuditModel> {
    return this.database.transaction(async () => {
      await this.sessionMemories.lockCapturers(candidateIds);
      return this.journal.withLock(MEMORY, async () => {
        const memories = [...(await this.store.read(candidateIds)).memories.values()].filter(stillGoes);
        const memoryIds = memories.map(({ id }) => id);
        const counts = {
          ...(await this.sessionMemories.erase(memoryIds)),
          toolResults: await this.quotes.erase(memoryIds),
          references: await this.store.unrelate(memoryIds),
          embeddings: await this.store.countEmbeddings(memoryIds),
        };
        const deleted = await this.store.delete(memoryIds);
        if (deleted > 0) {
          const summary = `Forgot ${plural(deleted, 'memory', 'memories')}.`;
          await this.journal.record(MEMORY, {
            type: 'memory.forgotten',
            summary,
            data: { memoryIds, ...counts },
          });
        }
        return { memoryIds, ...counts, revived: await this.revivedBy(memories) };
      });
    });
  }

  private async revivedBy(removed: readonly MemoryEntity[]): Promise<MemoryEntity[]> {
    const groupOf = ({ conflictGroup }: MemoryEntity): string | null => conflictGroup;
    const remaining = await this.store.inGroups(removed.flatMap((memory) => groupOf(memory) ?? []));
    const removedByGroup = Map.groupBy(removed, groupOf);
    return [...Map.groupBy(remaining, groupOf)].flatMap(([group, members]) =>
      revivedBy(removedByGroup.get(group) ?? [], members, new Date()),
    );
  }
}
