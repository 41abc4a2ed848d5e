import { looksLikeDamage, packIfDue } from '@countersign/workspace';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { Log } from '../../platform/log';
import { ServerConfig } from '../../platform/server-config';
import { PackCompaction } from './pack-compaction';
import { ProjectsService } from './projects.service';
import { StoresService } from './stores.service';

const TICK_MS = 1000;
/** A store that is never quiet is still packed. */
const MOST_BUSY_TICKS = 30;

/** Packs each store that has grown, once it is quiet. Every process does so for its own. */
@Injectable()
export class StoreUpkeep implements OnModuleInit, OnModuleDestroy {
  private readonly turns = new Mutex();
  /** For how many ticks in a row each project's store has grown. */
  private readonly busyTicks = new Map<string, number>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly config: ServerConfig,
    private readonly log: Log,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly compaction: PackCompaction,
  ) {}

  onModuleInit(): void {
    this.timer = setInterval(() => this.tick(), TICK_MS).unref();
  }

  async onModuleDestroy(): Promise<void> {
    clearInterval(this.timer);
    await this.turns.waitForUnlock();
  }

  /** Packing, purging and backing up each count on the others to leave the stores' files where they are. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.turns.runExclusive(work);
  }

  private tick(): void {
    if (this.turns.isLocked()) return;
    const grown = this.stores.takeGrown();
    for (const id of grown) this.busyTicks.set(id, (this.busyTicks.get(id) ?? 0) + 1);
    for (const [id, ticks] of this.busyTicks) {
      if (grown.has(id) && ticks < MOST_BUSY_TICKS) continue;
      this.busyTicks.delete(id);
      this.inTurn(() => this.pack(id)).catch((error: unknown) =>
        this.log.error('A store could not be packed', error, { projectId: id }),
      );
    }
  }

  private async pack(projectId: string): Promise<void> {
    const project = await this.projects.find(projectId);
    if (!project) return;
    const store = await this.stores.of(project);
    await packIfDue(store).catch(async (error: unknown) => {
      if (!looksLikeDamage(error)) throw error;
      await this.stores.mend(project);
      await packIfDue(store);
    });
    if (this.config.sharesDatabase) await this.compaction.compact(project.repositoryId, store);
  }
}
