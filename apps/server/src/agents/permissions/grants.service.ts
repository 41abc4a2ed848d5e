import { Injectable } from '@nestjs/common';
import { projectAggregate, ProjectsService } from '../../base/projects/projects.service';
import { currentActor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord } from '../../platform/database/record.entity';
import type { EventType } from '../../platform/journal/events';
import { Journal } from '../../platform/journal/journal';
import { PermissionGrantEntity, type PermissionRequestEntity } from './permission.entity';

/** Keeps the answers of "always for this project". */
@Injectable()
export class GrantsService {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly projects: ProjectsService,
  ) {}

  async list(projectId?: string | null): Promise<PermissionGrantEntity[]> {
    const where = projectId ? { projectId: (await this.projects.get(projectId)).id } : {};
    return this.database.repository(PermissionGrantEntity).find({ where, order: { position: 'ASC' } });
  }

  has(projectId: string, digest: string): Promise<boolean> {
    return this.database.repository(PermissionGrantEntity).existsBy({ projectId, digest });
  }

  add({
    projectId,
    grantDigest: digest,
    tool,
    title,
    command,
    paths,
  }: PermissionRequestEntity): Promise<void> {
    return this.journal.withLock(projectAggregate(projectId), async () => {
      if (await this.has(projectId, digest)) return;
      const values = { projectId, digest, tool, title, command, paths, grantedBy: currentActor().name };
      const grant = await insertRecord(this.database.repository(PermissionGrantEntity), values);
      await this.record(grant, 'permission.granted', `Always allowed: ${title}`);
    });
  }

  async revoke(id: string): Promise<PermissionGrantEntity> {
    const grant =
      (await findByPrefix(this.database.repository(PermissionGrantEntity), id)) ??
      notFound('stored permission', id, 'List them with `countersign permission list`.');
    await this.database.transaction(async () => {
      await this.record(grant, 'permission.revoked', `No longer always allowed: ${grant.title}`);
      await this.database.repository(PermissionGrantEntity).delete({ id: grant.id });
    });
    return grant;
  }

  private record(
    grant: PermissionGrantEntity,
    type: EventType<'permission'>,
    summary: string,
  ): Promise<void> {
    const { id: permissionId, tool, command, paths } = grant;
    const data = { permissionId, tool, command, paths };
    return this.journal.record(projectAggregate(grant.projectId), { type, summary, data });
  }
}
