import { setTimeout as sleep } from 'node:timers/promises';
import { CountersignError, hasEnded, listOf, plural, shortId, statusInWords } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { projectAggregate, ProjectsService } from '../../base/projects/projects.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import { sessionLease, SessionsService } from '../../base/sessions/sessions.service';
import { ServicesService } from '../../outside/services/services.service';
import { Database } from '../../platform/database/database';
import { Journal } from '../../platform/journal/journal';
import { Leases } from '../../platform/team/leases';
import { ErasedRefs } from './erased-refs';
import { Eraser, StillAtWork } from './eraser';
import type { Deletion, Holdings, RemoveProjectInput } from './erasure.model';
import { Rows } from './rows';
import { Sweeper } from './sweeper';

const JOB_WAIT_MS = 250;
const JOB_WAITS = 40;

const LIVE_PACKAGES = `
  SELECT id FROM work_packages WHERE (id = $1 OR project_id = $1) AND status IN ('ACTIVE', 'WAITING', 'IN_REVIEW')`;
const OPEN_PULL_REQUEST = 'SELECT id FROM pull_requests WHERE session_id = $1 AND NOT is_settled';
const CAPTURED = "SELECT memory_id AS id FROM memory_uses WHERE session_id = $1 AND kind = 'CAPTURED'";
/** Not those that hold for the user everywhere, or for a repository in which other projects remain. */
const PROJECT_MEMORIES = `
  SELECT id FROM memories WHERE CASE scope
    WHEN 'USER' THEN false
    WHEN 'REPOSITORY' THEN repository_id = $2 AND NOT EXISTS (SELECT FROM projects WHERE repository_id = $2 AND id <> $1)
    ELSE project_id = $1 END`;

/** Decides whether a session or a project may go, and takes the locks for that: leases first, then rows. */
@Injectable()
export class DeletionsService {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly leases: Leases,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly services: ServicesService,
    private readonly rows: Rows,
    private readonly refs: ErasedRefs,
    private readonly eraser: Eraser,
    private readonly sweeper: Sweeper,
  ) {}

  async holdings(project: ProjectEntity): Promise<Holdings> {
    const sessions = this.database.repository(SessionEntity);
    return {
      sessions: await sessions.countBy({ projectId: project.id, deletedAt: IsNull() }),
      openSessions: await sessions.countBy({ projectId: project.id, endedAt: IsNull() }),
      memories: (await this.ids(PROJECT_MEMORIES, project.id, project.repositoryId)).length,
    };
  }

  /** Asking again is harmless. */
  async deleteSession(sessionId: string): Promise<Deletion> {
    const { id, projectId } = await this.sessions.get(sessionId);
    const project = await this.projects.get(projectId);
    const pullRequests = await this.database.query<{ url: string }>(
      'SELECT url FROM pull_requests WHERE session_id = $1 AND url IS NOT NULL',
      [id],
    );
    const { session, memories } = await this.whenQuiet([id], async () => {
      const present = await this.sessions.get(id);
      if (present.deletedAt !== null) return { session: present, memories: 0 };
      await this.requireOver(present);
      const { refs, validationIds } = await this.refs.of(
        project,
        [present],
        await this.rows.belongingTo('session', [id]),
      );
      return this.sessions.withLock(id, async () => {
        const belongings = await this.rows.belongingTo('session', [id, ...validationIds]);
        const memoryIds = await this.ids(CAPTURED, id);
        await this.eraser.erase({ project, sessions: [present], belongings, refs, memoryIds });
        await this.sessions.record(id, { type: 'session.deleted', summary: 'Deleted the session.' });
        return { session: present, memories: memoryIds.length };
      });
    });
    const { landedCommit, branch } = session;
    const remains = [
      ...(landedCommit ? [`Commit ${landedCommit.slice(0, 8)} and its receipt are in your repository.`] : []),
      ...(branch ? [`The branch ${branch} is in your repository. Delete it there if you want it gone.`] : []),
      ...pullRequests.map(({ url }) => `The pull request ${url} is on the forge.`),
    ];
    return { sessions: 1, memories, remains: [...remains, ...(await this.sweeper.sweep())] };
  }

  async removeProject({ projectId, force }: RemoveProjectInput): Promise<Deletion> {
    const project = await this.projects.get(projectId);
    await this.requireNoLivePackage(project.id);
    await this.endSessions(project, force);
    const sessions = await this.sessionsOf(project);
    const { memories, sessions: count } = await this.holdings(project);
    await this.whenQuiet(
      sessions.map(({ id }) => id),
      () => this.remove(project, sessions),
    );
    return { sessions: count, memories, remains: await this.sweeper.sweep() };
  }

  private async remove(project: ProjectEntity, sessions: readonly SessionEntity[]): Promise<void> {
    const { id, repositoryId } = project;
    const isLast = async (): Promise<boolean> =>
      (await this.ids('SELECT id FROM projects WHERE repository_id = $1', repositoryId)).length === 1;
    const takesStore = await isLast();
    // A store that goes whole is not opened, so one that is beyond repair can go too.
    const { refs, validationIds } = takesStore
      ? { refs: [], validationIds: [] }
      : await this.refs.of(project, sessions, await this.rows.belongingTo('project', [id]));
    await this.database.transaction(async () => {
      for (const session of sessions) await this.sessions.withLock(session.id, () => Promise.resolve());
      // Nothing new can refer to either row until this has ended.
      await this.ids('SELECT id FROM repositories WHERE id = $1 FOR UPDATE', repositoryId);
      await this.ids('SELECT id FROM projects WHERE id = $1 FOR UPDATE', id);
      await this.requireNoLivePackage(id);
      if ((await this.sessionsOf(project)).length !== sessions.length || (await isLast()) !== takesStore)
        throw new CountersignError(
          'CONFLICT',
          `Work has just begun in ${project.name}. Look at that, then try again.`,
        );
      const belongings = await this.rows.belongingTo(
        'project',
        takesStore ? [id, repositoryId] : [id, ...validationIds],
      );
      const memoryIds = await this.ids(PROJECT_MEMORIES, id, repositoryId);
      await this.eraser.erase({ project, sessions, belongings, refs, memoryIds });
      await this.journal.record(projectAggregate(id), {
        type: 'project.removed',
        summary: 'Removed the project.',
      });
    });
  }

  private async endSessions(project: ProjectEntity, force: boolean): Promise<void> {
    const open = (await this.sessionsOf(project)).filter(({ status }) => !hasEnded(status));
    const landing = open.find(({ status }) => status === 'LANDING');
    if (landing) await this.requireOver(landing);
    if (open.length > 0 && !force) {
      throw new CountersignError(
        'CONFLICT',
        `${project.name} has ${plural(open.length, 'open session')}: ${listOf(open.map(({ id }) => shortId(id)))}. ` +
          'Land or cancel them first, or give up their work with --force.',
      );
    }
    for (const { id } of open) {
      await this.sessions.withLock(id, async (session) => {
        if (session.status === 'LANDING') await this.requireOver(session);
        // With a summary, so that none is made from a store that may be damaged.
        if (session.status === 'OPEN')
          await this.sessions.moveTo(session, 'CANCELLED', 'Cancelled, to remove its project.', {
            summary: {},
          });
      });
    }
  }

  private async requireOver({ id, status, workPackageId }: SessionEntity): Promise<void> {
    if (!hasEnded(status)) {
      const nextStep =
        status === 'OPEN'
          ? `End it first: \`countersign session finalize ${shortId(id)} --status cancelled\`.`
          : 'Wait for the landing, or cancel it.';
      throw new CountersignError(
        'CONFLICT',
        `Session ${shortId(id)} is ${statusInWords(status)}. ${nextStep}`,
      );
    }
    if (workPackageId !== null) await this.requireNoLivePackage(workPackageId);
    if ((await this.ids(OPEN_PULL_REQUEST, id)).length > 0)
      throw new CountersignError(
        'CONFLICT',
        'Its pull request is still being wound up on the forge. Try again when that is done.',
      );
    const service = (await this.services.all()).find(
      (each) => each.sessionId === id && each.state !== 'FAILED',
    );
    if (service)
      throw new CountersignError('CONFLICT', `The service ${service.name} runs in it. Stop that first.`);
  }

  private async requireNoLivePackage(packageOrProjectId: string): Promise<void> {
    const [id] = await this.ids(LIVE_PACKAGES, packageOrProjectId);
    if (id === undefined) return;
    throw new CountersignError(
      'CONFLICT',
      `The work package ${shortId(id)} is under way, and needs its sessions. Let it finish, or run \`countersign package cancel ${shortId(id)}\`.`,
    );
  }

  /** The jobs that follow a session's end may need its lease, so they are waited for without it. */
  private async whenQuiet<T>(sessionIds: readonly string[], work: () => Promise<T>): Promise<T> {
    const withLeases = sessionIds.reduceRight(
      (inner, id) => () => this.leases.run(sessionLease(id), inner),
      work,
    );
    for (let waits = 0; ; waits++) {
      try {
        return await withLeases();
      } catch (error) {
        if (!(error instanceof StillAtWork) || waits === JOB_WAITS) throw error;
        await sleep(JOB_WAIT_MS);
      }
    }
  }

  private sessionsOf({ id: projectId }: ProjectEntity): Promise<SessionEntity[]> {
    return this.database.repository(SessionEntity).find({ where: { projectId }, order: { id: 'ASC' } });
  }

  private async ids(sql: string, ...parameters: string[]): Promise<string[]> {
    return (await this.database.query<{ id: string }>(sql, parameters)).map(({ id }) => id);
  }
}
