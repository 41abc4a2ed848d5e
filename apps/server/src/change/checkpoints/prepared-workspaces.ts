import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '@countersign/core';
import { diskUsage, PreparedCheckout, removeAll, type Store } from '@countersign/workspace';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { Log } from '../../platform/log';
import { ServerConfig } from '../../platform/server-config';

/** The next workspace of each large project. They are not synced, so none outlives its process. */
@Injectable()
export class PreparedWorkspaces implements OnModuleInit, OnApplicationShutdown {
  private readonly byProject = new Map<string, PreparedCheckout>();
  private readonly folder: string;

  constructor(
    private readonly config: ServerConfig,
    private readonly log: Log,
  ) {
    this.folder = config.dataFolder.path('prepared');
  }

  onModuleInit(): void {
    for (const leftOver of existsSync(this.folder) ? readdirSync(this.folder) : []) {
      removeAll(path.join(this.folder, leftOver)).catch((error: unknown) => this.report(error));
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.byProject.values()].map((prepared) => prepared.discard()));
  }

  of({ id }: ProjectEntity, store: Store): PreparedCheckout | undefined {
    const { enabled, minFiles } = this.config.settings.preparedWorkspaces;
    if (enabled && !this.byProject.has(id)) {
      // A new name, because an earlier process's folder may still be in the course of removal.
      const directory = path.join(this.folder, randomUUID());
      const onFailure = (error: unknown): void => this.report(error);
      this.byProject.set(id, new PreparedCheckout({ store, directory, minFiles, onFailure }));
    }
    return this.byProject.get(id);
  }

  /** It may have been made from a session's checkpoint. */
  async discard(projectId: string): Promise<void> {
    const prepared = this.byProject.get(projectId);
    this.byProject.delete(projectId);
    await prepared?.discard();
  }

  diskBytes(): Promise<number> {
    return diskUsage([this.folder]);
  }

  private report(error: unknown): void {
    this.log.info('A prepared workspace could not be made, used or removed', { cause: messageOf(error) });
  }
}
