import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { titleOf } from '@countersign/core';
import { diskUsage } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { HomesService } from '../../base/sandbox/homes.service';
import { PreparedWorkspaces } from '../../change/checkpoints/prepared-workspaces';
import { Database } from '../../platform/database/database';
import { isFullId } from '../../platform/database/find-by-prefix';
import { ServerConfig } from '../../platform/server-config';
import type { DiskUse, WorkspaceUse } from './maintenance.model';

@Injectable()
export class DiskService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly homes: HomesService,
    private readonly prepared: PreparedWorkspaces,
  ) {}

  async use(): Promise<DiskUse> {
    const { dataFolder } = this.config;
    return {
      workspaces: await this.measure(await this.sessionIdsOnDisk()),
      checkoutBytes: await diskUsage([dataFolder.path('checkouts'), dataFolder.path('action-checkouts')]),
      preparedBytes: await this.prepared.diskBytes(),
      storeBytes: await diskUsage([dataFolder.path('stores')]),
    };
  }

  async sessionIdsOnDisk(): Promise<string[]> {
    const folder = this.config.dataFolder.path('workspaces');
    return existsSync(folder) ? readdir(folder) : [];
  }

  /** Largest first. */
  async measure(sessionIds: string[]): Promise<WorkspaceUse[]> {
    const sessions = await this.database.query<{ sessionId: string; prompt: string; ended: boolean }>(
      'SELECT id AS "sessionId", prompt, ended_at IS NOT NULL AS ended FROM sessions WHERE id = ANY($1)',
      [sessionIds.filter(isFullId)],
    );
    const uses = [];
    for (const { sessionId, prompt, ended } of sessions) {
      const folders = ['workspaces', 'workspace-state'].map((name) =>
        this.config.dataFolder.path(name, sessionId),
      );
      uses.push({
        sessionId,
        title: titleOf(prompt),
        ended,
        bytes: await diskUsage([...folders, ...(await this.homes.of(sessionId))]),
      });
    }
    return uses.sort((a, b) => b.bytes - a.bytes);
  }
}
