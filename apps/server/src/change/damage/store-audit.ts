import { messageOf, shortId } from '@countersign/core';
import { brokenAmong } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { Redaction } from '../../platform/redaction';
import type { Damage } from './damage.model';
import { DamageService, describeDamage } from './damage.service';

const CHECKPOINTS = `
  SELECT session_id AS id, array_agg(DISTINCT checkpoints.commit) AS commits FROM checkpoints
  WHERE session_id IN (SELECT s.id FROM sessions s JOIN projects p ON p.id = project_id WHERE repository_id = $1)
  GROUP BY session_id`;

/** Reads every file of every store, sets aside what is corrupt, and says whose it was. */
@Injectable()
export class StoreAudit {
  constructor(
    private readonly database: Database,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly damage: DamageService,
  ) {}

  async run(): Promise<Damage[]> {
    const byRepository = new Map(
      (await this.projects.list()).map((project) => [project.repositoryId, project]),
    );
    const found: Damage[] = [];
    for (const project of byRepository.values())
      found.push(...(await this.ofStore(project).catch((error: unknown) => [unreadable(project, error)])));
    return this.redaction.json(found);
  }

  private async ofStore(project: ProjectEntity): Promise<Damage[]> {
    const all = await this.database.query<{ id: string; commits: string[] }>(CHECKPOINTS, [
      project.repositoryId,
    ]);
    const store = await this.stores.of(project);
    await this.stores.mend(project);
    const found: Damage[] = [];
    for (const { id } of await brokenAmong(store, all)) {
      const session = await this.sessions.find(id);
      if (session?.deletedAt !== null) continue;
      const blocks = await this.damage.examine(session);
      const earlier = `Something that an earlier checkpoint of session ${shortId(id)} recorded is lost.`;
      found.push({ sessionId: id, blocks, message: blocks ? describeDamage(session) : earlier });
    }
    return found;
  }
}

function unreadable({ id, name }: ProjectEntity, error: unknown): Damage {
  const nextStep = `Restore a backup, or give the project up with \`countersign project remove ${shortId(id)}\`.`;
  return {
    sessionId: null,
    blocks: true,
    message: `The store of ${name} cannot be read: ${messageOf(error)}. ${nextStep}`,
  };
}
