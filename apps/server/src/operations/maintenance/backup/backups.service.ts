import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import {
  packBackup,
  removeUnfinishedBackups,
  stageDataFolder,
  withBackupPlaces,
} from '@countersign/workspace';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProjectsService } from '../../../base/projects/projects.service';
import { StoreUpkeep } from '../../../base/projects/store-upkeep';
import { StoresService } from '../../../base/projects/stores.service';
import { StoreAudit } from '../../../change/damage/store-audit';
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
    private readonly upkeep: StoreUpkeep,
    private readonly audit: StoreAudit,
  ) {}

  onModuleInit(): void {
    this.jobs.onStart(() => removeUnfinishedBackups(this.config.dataFolder));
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
    const leftOut = await this.upkeep.inTurn(() => this.write(file));
    await this.journal.record(INSTALLATION, {
      type: 'backup.created',
      summary: `Wrote a backup to ${file}.`,
    });
    return { path: file, bytes: (await stat(file)).size, leftOut };
  }

  /** Returns what could not be saved. Damage must not cost the backup of everything else. */
  private write(file: string): Promise<string[]> {
    const { dataFolder, version } = this.config;
    const createdAt = new Date().toISOString();
    return withBackupPlaces(dataFolder, file, async (places) => {
      await dumpDatabase(this.database, places.staging);
      // This also brings in the checkpoints that another process has made, and this one has not needed yet.
      const damage = await this.audit.run();
      const unreadable = await stageDataFolder(dataFolder, places.staging, this.redaction.sealingKey);
      await packBackup(places, file, { version, createdAt });
      const stores = (await this.projects.list()).flatMap(({ name, repositoryId }) => {
        const cause = unreadable.get(repositoryId);
        return cause === undefined ? [] : `The checkpoints of ${name}: ${this.redaction.text(cause)}`;
      });
      return [...damage.map(({ message }) => message), ...stores];
    });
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
