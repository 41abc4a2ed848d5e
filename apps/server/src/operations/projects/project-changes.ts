import { CountersignError, messageOf, shortId } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { ProjectEntity } from '../../base/projects/project.entity';
import { projectAggregate, ProjectsService } from '../../base/projects/projects.service';
import { requireUsersBranch } from '../../base/projects/rules.service';
import { isLost, StoresService } from '../../base/projects/stores.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { SessionTargets } from '../../change/targets/session-targets';
import { Database } from '../../platform/database/database';
import { updateRecord } from '../../platform/database/record.entity';
import { Journal } from '../../platform/journal/journal';
import { Redaction } from '../../platform/redaction';
import { requireVersion, versionOf } from '../../platform/versions';
import type { SetProjectInput } from './project-life.model';
import { Relocations } from './relocations';

/** The other rows that name a project's branch as where work is to land. */
const FOLLOW_RENAME = `
  WITH packages AS (UPDATE work_packages SET target_branch = $3 WHERE project_id = $1 AND target_branch = $2),
    runs AS (UPDATE runs SET target_branch = $3 WHERE project_id = $1 AND target_branch = $2)
  UPDATE sessions SET rules_branch = $3 WHERE project_id = $1 AND rules_branch = $2`;

@Injectable()
export class ProjectChanges {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly sessionTargets: SessionTargets,
    private readonly relocations: Relocations,
  ) {}

  problemOf(project: ProjectEntity): Promise<string | null> {
    const read = isLost(project)
      ? this.stores.repository(project)
      : this.stores.recentHead(project, project.targetBranch);
    return read.then(
      () => null,
      (error: unknown) => this.redaction.text(messageOf(error)),
    );
  }

  async set({ projectId, path, targetBranch, version }: SetProjectInput): Promise<ProjectEntity> {
    const before = await this.projects.get(projectId);
    requireVersion('The project', versionOfProject(before), version);
    if (path == null && targetBranch == null)
      throw new CountersignError('BAD_INPUT', 'Name another target branch, another path, or both.');
    const branch = targetBranch == null ? before.targetBranch : requireUsersBranch(targetBranch);
    if (path != null) await this.relocations.move(before, path, branch);
    if (targetBranch != null) await this.retarget(await this.projects.get(before.id), branch);
    return this.projects.get(before.id);
  }

  private async retarget(project: ProjectEntity, targetBranch: string): Promise<void> {
    const repository = await this.stores.repository(project);
    await repository.head(targetBranch);
    const gone: string[] = [];
    for (const branch of await this.branchesToFollow(project)) {
      await repository.head(branch).catch((error: unknown) => {
        if (!(error instanceof CountersignError) || error.code !== 'NOT_FOUND') throw error;
        gone.push(branch);
      });
    }
    await this.database.transaction(async () => {
      // A session's lock comes before its project's.
      for (const branch of gone) await this.followRename(project, branch, targetBranch);
      if (project.targetBranch === targetBranch) return;
      await this.journal.record(projectAggregate(project.id), {
        type: 'project.retargeted',
        summary: `Changed the target branch from ${project.targetBranch} to ${targetBranch}.`,
      });
      await updateRecord(this.database.repository(ProjectEntity), project, { targetBranch });
    });
  }

  /** A package keeps the target that the project had when it was approved, and has no other way to change it. */
  private async branchesToFollow({ id, targetBranch }: ProjectEntity): Promise<Set<string>> {
    const ofPackages = await this.database.query<{ branch: string }>(
      `SELECT target_branch AS branch FROM work_packages
       WHERE project_id = $1 AND target_branch IS NOT NULL AND status NOT IN ('COMPLETED', 'CANCELLED')`,
      [id],
    );
    return new Set([targetBranch, ...ofPackages.map(({ branch }) => branch)]);
  }

  private async followRename({ id: projectId }: ProjectEntity, from: string, to: string): Promise<void> {
    const following = await this.database
      .repository(SessionEntity)
      .find({ where: { projectId, targetBranch: from, endedAt: IsNull() }, order: { id: 'ASC' } });
    for (const { id } of following) {
      await this.sessions.withLock(id, async (session) => {
        if (session.status === 'LANDING') {
          const message = `Session ${shortId(id)} is landing on ${from}. Wait for that to stop, or cancel it, then try again.`;
          throw new CountersignError('CONFLICT', message);
        }
        if (session.status === 'OPEN') await this.sessionTargets.move(session, to);
      });
    }
    await this.database.query(FOLLOW_RENAME, [projectId, from, to]);
  }
}

export function versionOfProject({ path, targetBranch }: ProjectEntity): string {
  return versionOf(path, targetBranch);
}
