import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '@countersign/core';
import { hasCode, purge, readIfPresent, removeAll, replaceFile } from '@countersign/workspace';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Any, Not } from 'typeorm';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoreUpkeep } from '../../base/projects/store-upkeep';
import { StoresService } from '../../base/projects/stores.service';
import { PreparedWorkspaces } from '../../change/checkpoints/prepared-workspaces';
import { ValidationExecutor } from '../../change/validations/validation-executor';
import { CommandActions } from '../../outside/actions/command-actions';
import { Database } from '../../platform/database/database';
import { idsIn } from '../../platform/database/find-by-prefix';
import { Jobs } from '../../platform/jobs/jobs';
import { Invalidations } from '../../platform/live/invalidations';
import { Log } from '../../platform/log';
import { Memo } from '../../platform/memo';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { ErasureEntity } from './erasure.entity';
import { Rows } from './rows';
import { scrubDatabase } from './scrub-database';

export const ERASURES = 'erasure';

/** Lists the erasures that this data folder is done with. */
const SWEPT_FILE = 'swept';
const AFTER_JOBS_MS = 2000;
const AFTER_FAILURE_MS = 60_000;

/** Carries out each erasure on this process's own disk: at once, or when it next starts. */
@Injectable()
export class Sweeper implements OnModuleInit, OnModuleDestroy {
  /** A job that ran then may still leave something, so an erasure is swept again once all such have ended. */
  private readonly sweptAt = new Map<string, number>();
  private readonly scrubbed = new Set<string>();
  /** The tables that were rewritten since the latest erasure. */
  private rewritten = { since: '', tables: new Set<string>() };
  private timer: NodeJS.Timeout | undefined;
  private isStopping = false;

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly invalidations: Invalidations,
    private readonly jobs: Jobs,
    private readonly log: Log,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly upkeep: StoreUpkeep,
    private readonly prepared: PreparedWorkspaces,
    private readonly executor: ValidationExecutor,
    private readonly commandActions: CommandActions,
    private readonly rows: Rows,
  ) {}

  onModuleInit(): void {
    this.invalidations.events.on('invalidate', ({ kind }) => {
      if (kind === ERASURES) void this.sweep();
    });
    this.invalidations.events.on('gap', () => void this.sweep());
    this.jobs.onStart(async () => {
      await this.sweep();
    });
  }

  onModuleDestroy(): void {
    this.isStopping = true;
    clearTimeout(this.timer);
  }

  /** Never rejects. Says what is still on this disk, and is tried again by itself. */
  async sweep(): Promise<string[]> {
    try {
      await this.upkeep.inTurn(() => this.sweepDue());
      if (this.sweptAt.size > 0) this.sweepIn(AFTER_JOBS_MS);
      return [];
    } catch (error) {
      if (!this.isStopping) this.log.error('Erased content could not be removed from the disk yet', error);
      this.sweepIn(AFTER_FAILURE_MS);
      return [
        `Some of it is still on the server's disk, which tries again each minute: ${this.redaction.text(messageOf(error))}`,
      ];
    }
  }

  private sweepIn(delayMs: number): void {
    clearTimeout(this.timer);
    if (!this.isStopping) this.timer = setTimeout(() => void this.sweep(), delayMs).unref();
  }

  private async sweepDue(): Promise<void> {
    const file = this.config.dataFolder.path(SWEPT_FILE);
    const done = idsIn((await readIfPresent(file))?.toString() ?? '');
    const { busySince } = this.jobs;
    const due = (await this.database.repository(ErasureEntity).findBy({ id: Not(Any(done)) })).filter(
      ({ id }) => (this.sweptAt.get(id) ?? 0) < busySince,
    );
    if (due.length === 0) return;
    const startedAt = Date.now();
    const failures: unknown[] = [];
    // One repository that cannot be swept must not keep the content of the others.
    for (const [repositoryId, erasures] of Map.groupBy(due, (erasure) => erasure.repositoryId))
      await this.sweepRepository(repositoryId, erasures).catch((error: unknown) => failures.push(error));
    if (!this.config.sharesDatabase && due.some(({ id }) => !this.scrubbed.has(id))) {
      const since = due
        .map(({ id }) => id)
        .sort()
        .join();
      if (this.rewritten.since !== since) this.rewritten = { since, tables: new Set() };
      await scrubDatabase(this.config.databaseUrl, this.rewritten.tables);
      for (const { id } of due) this.scrubbed.add(id);
    }
    if (failures.length > 0) throw failures[0];
    for (const { id } of due) {
      if (this.sweptAt.delete(id) || busySince === Infinity) done.push(id);
      else this.sweptAt.set(id, startedAt);
    }
    await replaceFile(file, done.join('\n'));
  }

  private async sweepRepository(repositoryId: string, erasures: readonly ErasureEntity[]): Promise<void> {
    const ids = new Set(erasures.flatMap(({ erasedIds }) => erasedIds));
    const projects = (await this.projects.list()).filter((project) => project.repositoryId === repositoryId);
    const hasStore = existsSync(this.config.dataFolder.path('stores', `${repositoryId}.git`));
    for (const { projectId } of erasures) await this.prepared.discard(projectId);
    await this.removeFolders(ids);
    this.log.forget(ids);
    const [anyProject] = projects;
    if (anyProject && hasStore) {
      for (const project of projects)
        if (erasures.some(({ projectId }) => projectId === project.id)) await this.discardCheckouts(project);
      await this.purgeStore(anyProject, ids, new Set(erasures.flatMap(({ refs }) => refs)));
    }
    await this.stores.forget(repositoryId, { isRemoved: !anyProject });
    Memo.forgetAll();
  }

  /** Whatever is kept for one thing is named by its id, as `workspaces/ID` and `logs/change-sessions/ID.json` are. */
  private async removeFolders(ids: ReadonlySet<string>): Promise<void> {
    const { dataFolder } = this.config;
    const kinds = (await readdir(dataFolder.root, { withFileTypes: true })).filter((entry) =>
      entry.isDirectory(),
    );
    for (const kind of [...kinds.map(({ name }) => name), 'logs/change-sessions']) {
      const folder = dataFolder.path(kind);
      for (const name of await readdir(folder).catch(noneIfNotOurs))
        if (idsIn(name).some((id) => ids.has(id))) await removeAll(path.join(folder, name));
    }
  }

  private async discardCheckouts(project: ProjectEntity): Promise<void> {
    for (const owner of [this.executor, this.commandActions])
      await (await owner.checkoutsOf(project)).discardIdle();
  }

  private async purgeStore(
    project: ProjectEntity,
    ids: ReadonlySet<string>,
    refs: ReadonlySet<string>,
  ): Promise<void> {
    await this.stores.mend(project);
    const store = await this.stores.of(project);
    // It may still hold a branch as that was before the user rewrote it.
    await store.mirror.refs({ asksRemote: true });
    await purge(store, {
      dropsRef: (ref, isNamed) => idsIn(ref).some((id) => ids.has(id)) || (refs.has(ref) && !isNamed),
      named: () => this.rows.objectsInUse(project.repositoryId),
      spareSince: () => this.jobs.busySince,
    });
  }
}

/** A data folder that is a disk of its own has a lost+found. */
function noneIfNotOurs(error: unknown): string[] {
  if (hasCode(error, 'ENOENT', 'EACCES')) return [];
  throw error;
}
