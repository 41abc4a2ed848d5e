import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Invalidations } from '../../platform/live/invalidations';
import { Log } from '../../platform/log';
import { ServerConfig } from '../../platform/server-config';
import { CleanUpService } from './clean-up.service';

const RETENTION_QUEUE: Queue<Record<string, never>> = { name: 'retention', pausable: true };
const DAY_MS = 24 * 3_600_000;

/** Cleans up once a day. The next turn is a job, so a server that is restarted daily still gets there. */
@Injectable()
export class RetentionJob implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly cleanUps: CleanUpService,
    private readonly invalidations: Invalidations,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(RETENTION_QUEUE, 1, async () => {
      await this.schedule();
      await this.invalidations.publish({ kind: RETENTION_QUEUE.name, id: 'due', version: Date.now() });
    });
    // One process gets the job, and each has a disk of its own.
    this.invalidations.events.on('invalidate', ({ kind }) => {
      if (kind !== RETENTION_QUEUE.name || !this.config.settings.retention.automatic) return;
      this.cleanUps
        .cleanUp({}, 'remove')
        .catch((error: unknown) => this.log.error('The daily clean-up failed', error));
    });
    this.jobs.onStart(() => this.schedule());
  }

  private async schedule(): Promise<void> {
    const waiting = await this.database.query(
      "SELECT id FROM pgboss.job WHERE name = $1 AND state = 'created'",
      [RETENTION_QUEUE.name],
    );
    if (waiting.length === 0) await this.jobs.enqueue(RETENTION_QUEUE, {}, new Date(Date.now() + DAY_MS));
  }
}
