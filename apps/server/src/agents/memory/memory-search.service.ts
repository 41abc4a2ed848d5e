import { CountersignError, MemoryIndex, type MemoryQuery, messageOf } from '@countersign/core';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Mutex } from 'async-mutex';
import { Database } from '../../platform/database/database';
import { requireBetween } from '../../platform/input';
import { Invalidations } from '../../platform/live/invalidations';
import { Log } from '../../platform/log';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { EmbeddingsService } from './embeddings.service';
import { MEMORY, MemoryStore } from './memory-store';
import type { MemoryEntity } from './memory.entity';
import type { MemorySearchInput } from './memory.input';
import { Places } from './places';

/** Few enough that indexing them does not hold up other requests. */
const CHANGES_AT_ONCE = 250;

export interface MemoryHit {
  memory: MemoryEntity;
  score: number;
}

/**
 * Keeps this process's index. Invalidations only make it quick: each search checks the index against the
 * database, and waits for it when it is behind, as it is while it loads.
 */
@Injectable()
export class MemorySearchService implements OnModuleInit, OnModuleDestroy {
  private readonly index = new MemoryIndex();
  private readonly updating = new Mutex();
  private revision = 0;
  private stopped = false;

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly http: HttpAdapterHost,
    private readonly invalidations: Invalidations,
    private readonly log: Log,
    private readonly redaction: Redaction,
    private readonly embeddings: EmbeddingsService,
    private readonly places: Places,
    private readonly store: MemoryStore,
  ) {}

  onModuleInit(): void {
    const refresh = (): void => {
      this.catchUp().catch((error: unknown) => {
        this.log.info('The memory index is behind until the next search', { cause: messageOf(error) });
      });
    };
    this.invalidations.events.on('gap', refresh).on('invalidate', ({ kind }) => {
      if (kind === MEMORY.kind) refresh();
    });
    // Any sooner, and the load would compete with the start.
    this.http.listen$.subscribe(refresh);
  }

  onModuleDestroy(): void {
    this.stopped = true;
  }

  async search({ projectId, query, everywhere, ...filter }: MemorySearchInput): Promise<MemoryHit[]> {
    const { pageSize } = this.config.limits;
    if (filter.limit > pageSize) {
      const message = `limit is ${filter.limit}, over the page size limit of ${pageSize}. Ask for fewer.`;
      throw new CountersignError('LIMIT', message);
    }
    requireBetween(filter.limit, 'limit', 0, pageSize);
    requireBetween(filter.minConfidence ?? 0, 'minConfidence', 0, 1);
    const text = this.redaction.text(query);
    const place = await this.places.of(projectId);
    const embedding = await this.embeddings.ofQuery(text);
    const request: MemoryQuery = {
      ...filter,
      text,
      embedding,
      place: everywhere ? 'everywhere' : place,
      now: new Date(),
    };
    // The index must never take in what a caller's transaction may yet roll back.
    return this.database.outsideTransaction(async () => {
      const { hits, wasCurrent } = await this.find(request);
      if (wasCurrent) return hits;
      await this.catchUp();
      return (await this.find(request)).hits;
    });
  }

  private async find(query: MemoryQuery): Promise<{ hits: MemoryHit[]; wasCurrent: boolean }> {
    const indexed = this.revision;
    const found = this.index.search(query);
    const { revision, memories } = await this.store.read(found.map(({ memory }) => memory.id));
    const hits = found.flatMap(({ memory: { id }, score }) => {
      const memory = memories.get(id);
      return memory ? [{ memory, score }] : [];
    });
    return { hits, wasCurrent: revision <= indexed };
  }

  private catchUp(): Promise<void> {
    return this.updating.runExclusive(async () => {
      // Not kept any longer, because it would keep the words of forgotten memories.
      const seenWords = new Map<string, string[]>();
      while (!this.stopped) {
        const changes = await this.store.changesSince(this.revision, CHANGES_AT_ONCE);
        if (!changes) return;
        for (const id of changes.deletedIds) this.index.remove(id);
        this.index.put(changes.saved, seenWords);
        this.revision = changes.revision;
        if (changes.saved.length + changes.deletedIds.length < CHANGES_AT_ONCE) return;
      }
    });
  }
}
