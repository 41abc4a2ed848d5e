import { embedTexts } from '@countersign/agents';
import {
  type Embedding,
  type EmbeddingSettings,
  messageOf,
  plural,
  quantise,
  truncate,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { Log } from '../../platform/log';
import { ServerConfig } from '../../platform/server-config';
import { MEMORY, MemoryStore } from './memory-store';

const EMBED_QUEUE: Queue<Record<string, never>> = { name: 'memory-embed' };
const BATCH_SIZE = 64;
/** Within what small models accept. */
const LONGEST_TEXT = 2000;
const BATCH_TIMEOUT_MS = 60_000;
const QUERY_TIMEOUT_MS = 2000;
/** After a failure, searches do not wait for the model for this long. */
const REST_MS = 30_000;

/** Embeds in the background, so that neither a write nor a search depends on the model being up. */
@Injectable()
export class EmbeddingsService implements OnModuleInit {
  private restingUntil = 0;

  constructor(
    private readonly config: ServerConfig,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly log: Log,
    private readonly store: MemoryStore,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(EMBED_QUEUE, 1, (_, signal) => this.embedMissing(signal));
    this.journal.subscribe(['memory.saved'], () => this.queueMissing());
  }

  async queueMissing(): Promise<void> {
    const settings = this.config.settings.memory.embeddings;
    if (settings && (await this.store.lackingEmbedding(settings.model, 1)).length > 0) {
      await this.jobs.enqueue(EMBED_QUEUE, {});
    }
  }

  /** Null with no model, and while it is down. */
  async ofQuery(text: string): Promise<Embedding | null> {
    const settings = this.config.settings.memory.embeddings;
    if (!settings || text.trim() === '' || Date.now() < this.restingUntil) return null;
    const [embedded] = await this.embed(settings, [{ text }], AbortSignal.timeout(QUERY_TIMEOUT_MS));
    if (!embedded) this.restingUntil = Date.now() + REST_MS;
    return embedded ?? null;
  }

  private async embedMissing(signal: AbortSignal): Promise<void> {
    for (;;) {
      const settings = this.config.settings.memory.embeddings;
      if (!settings) return;
      const missing = await this.store.lackingEmbedding(settings.model, BATCH_SIZE);
      if (missing.length === 0) return;
      const timeout = AbortSignal.timeout(BATCH_TIMEOUT_MS);
      const embedded = await this.embed(settings, missing, AbortSignal.any([signal, timeout]));
      // The upkeep queues the rest again.
      if (embedded.length === 0) return;
      await this.journal.withLock(MEMORY, async () => {
        await this.store.saveEmbeddings(embedded);
        const summary = `Embedded ${plural(embedded.length, 'memory', 'memories')} with ${settings.model}.`;
        await this.journal.record(MEMORY, { type: 'memory.embedded', summary });
      });
    }
  }

  /** Empty when the model fails. */
  private async embed<Item extends { text: string }>(
    settings: EmbeddingSettings,
    items: readonly Item[],
    signal: AbortSignal,
  ): Promise<(Item & Embedding)[]> {
    try {
      const texts = items.map(({ text }) => truncate(text, LONGEST_TEXT));
      const vectors = await embedTexts(settings, texts, { environment: process.env, signal });
      return items.map((item, index) => ({
        ...item,
        model: settings.model,
        vector: quantise(vectors[index] ?? []),
      }));
    } catch (error) {
      const cause = messageOf(error);
      this.log.info('The embedding model failed, so memories are searched by words alone', { cause });
      return [];
    }
  }
}
