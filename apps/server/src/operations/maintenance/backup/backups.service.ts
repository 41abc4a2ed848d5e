import { existsSync } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { packBackup, stageDataFolder } from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProjectsService } from '../../../base/projects/projects.service';
import { StoresService } from '../../../base/projects/stores.service';
import { Database } from '../../../platform/database/database';
import { Jobs } from '../../../platform/jobs/jobs';
import { INSTALLATION, Journal } from '../../../platform/journal/journal';
import { Log } from '../../../platform/log';
import { Redaction } from '../../../platform/redaction';
import { ServerConfig } from '../../../platform/server-config';
import type { Backup } from '../maintenance.model';
import type { Contents } from './contents';
import { dumpDatabase } from './dump-database';

@Injectable()
export class BackupsService implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly log: Log,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
  ) {}

  onModuleInit(): void {
    this.jobs.onStart(() => this.finishRestore());
  }

  async create(file: string): Promise<Backup> {
    if (!path.isAbsolute(file)) {
      throw new CountersignError(
        'BAD_INPUT',
        `"${file}" is not an absolute path. Give the whole path of a new file.`,
      );
    }
    if (existsSync(file)) throw new CountersignError('CONFLICT', `${file} exists already. Name a new file.`);
    const { dataFolder, version } = this.config;
    const createdAt = new Date().toISOString();
    const staging = await mkdtemp(dataFolder.path('backup-'));
    try {
      await dumpDatabase(this.database, staging);
      // Another process may have made checkpoints that this one has not needed yet.
      for (const project of await this.projects.list()) await this.stores.of(project);
      await stageDataFolder(dataFolder, staging, this.redaction.sealingKey);
      await packBackup(staging, file, { version, createdAt });
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
    await this.journal.record(INSTALLATION, {
      type: 'backup.created',
      summary: `Wrote a backup to ${file}.`,
    });
    return { path: file, bytes: (await stat(file)).size };
  }

  /** Queues the work that was under way when the backup was written, as a restart after a crash would. */
  private async finishRestore(): Promise<void> {
    if ((await this.database.query('SELECT FROM pending_restores')).length === 0) return;
    // Opening a store hands its checkpoints to the other processes, which may get the jobs.
    for (const project of await this.projects.list())
      await this.stores.of(project).catch((error: unknown) => this.log.error('A store did not open', error));
    await this.database.transaction(async () => {
      const restores = await this.database.query<{ at: Date; jobs: Contents['jobs'] }>(
        'DELETE FROM pending_restores RETURNING backup_created_at AS at, jobs',
      );
      for (const { at, jobs } of restores) {
        const known = Object.keys(this.jobs.workers());
        for (const { queue, data, startAfter } of jobs.filter((job) => known.includes(job.queue))) {
          await this.jobs.enqueue({ name: queue }, data, new Date(startAfter));
        }
        const summary = `Restored the backup of ${at.toISOString()}.`;
        await this.journal.record(INSTALLATION, { type: 'backup.restored', summary });
      }
    });
  }
}
