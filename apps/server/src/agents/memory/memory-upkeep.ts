import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Log } from '../../platform/log';
import { EmbeddingsService } from './embeddings.service';
import { ForgettingService } from './forgetting.service';

const UPKEEP_QUEUE: Queue<Record<string, never>> = { name: 'memory-upkeep' };
const INTERVAL_MS = 60_000;

/** Purges what has expired, and embeds what the model missed while it was down. No search depends on its timing. */
@Injectable()
export class MemoryUpkeep implements OnModuleInit, OnModuleDestroy {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly jobs: Jobs,
    private readonly log: Log,
    private readonly embeddings: EmbeddingsService,
    private readonly forgetting: ForgettingService,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(UPKEEP_QUEUE, 1, async () => {
      await this.forgetting.purgeExpired();
      await this.embeddings.queueMissing();
    });
    this.jobs.onStart(async () => {
      this.timer = setInterval(() => {
        this.jobs.enqueue(UPKEEP_QUEUE, {}).catch((error: unknown) => {
          this.log.error('Could not queue the upkeep of memories', error);
        });
      }, INTERVAL_MS).unref();
      await this.jobs.enqueue(UPKEEP_QUEUE, {});
    });
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }
}
