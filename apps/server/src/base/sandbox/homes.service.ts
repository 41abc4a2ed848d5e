import { readdir, stat } from 'node:fs/promises';
import { removeAll } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ServerConfig } from '../../platform/server-config';

const FOLDER = 'homes';
const DAY_MS = 86_400_000;

/** The folders that are HOME to commands in a workspace, with their caches and agents' conversations. */
@Injectable()
export class HomesService {
  constructor(private readonly config: ServerConfig) {}

  /** One that belongs to a session begins with its id, and goes with its workspace. */
  named(sessionId: string | null | undefined, name: string): string {
    return this.config.dataFolder.path(FOLDER, sessionId ? `${sessionId}-${name}` : `alone-${name}`);
  }

  /** Where a workspace's setup leaves what it wrote in HOME. */
  ofSetup(sessionId: string): string {
    return this.named(sessionId, 'setup');
  }

  of(sessionId: string): Promise<string[]> {
    return this.beginningWith(`${sessionId}-`);
  }

  async removeOf(sessionId: string): Promise<void> {
    for (const folder of await this.of(sessionId)) await removeAll(folder);
  }

  /** Those of conversations with no session, whose agent goes on from a recap. */
  async removeUnusedFor(days: number): Promise<void> {
    for (const folder of await this.beginningWith('alone-'))
      if ((await stat(folder)).mtimeMs < Date.now() - Math.max(days, 1) * DAY_MS) await removeAll(folder);
  }

  private async beginningWith(prefix: string): Promise<string[]> {
    const { dataFolder } = this.config;
    const names = await readdir(dataFolder.path(FOLDER)).catch(() => []);
    return names.filter((name) => name.startsWith(prefix)).map((name) => dataFolder.path(FOLDER, name));
  }
}
