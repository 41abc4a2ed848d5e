import type { ForgePull } from '@countersign/core';
import type { PullSource } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { type ForgeLink, ForgesService } from '../../base/forges/forges.service';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { PullRequestEntity } from '../../change/landing/pull-request.entity';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import type { EventType, NewEvent } from '../../platform/journal/events';
import { Leases } from '../../platform/team/leases';
import type { PullRequestModel } from './forge.model';

/** One look at a session's pull request: our row, where it is on the forge, and what the forge says of it. */
export interface Visit {
  readonly row: PullRequestEntity;
  readonly project: ProjectEntity;
  readonly target: string;
  readonly base: ForgeLink;
  /** The repository that has its branch. */
  readonly fork: ForgeLink;
  readonly source: PullSource;
  pull: ForgePull | null;
}

export type OpenVisit = Visit & { pull: ForgePull };

export function isOpened(visit: Visit): visit is OpenVisit {
  return visit.pull !== null;
}

/** The rows of pull requests. */
@Injectable()
export class PullRequestsService {
  constructor(
    private readonly database: Database,
    private readonly leases: Leases,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly forges: ForgesService,
  ) {}

  async latest(sessionId: string): Promise<PullRequestEntity | null> {
    const rows = await rowsWith(this.database.repository(PullRequestEntity), 'sessionId', sessionId);
    return rows.toSorted((one, other) => one.position - other.position).at(-1) ?? null;
  }

  async describe({ id, status, forgeWait }: SessionEntity): Promise<PullRequestModel | null> {
    const row = await this.latest(id);
    if (!row?.url || row.number === null) return null;
    const { url, number, state, branch, headCommit, unchecked, problem, standing } = row;
    return {
      ...standing,
      url,
      number,
      state,
      branch,
      headCommit,
      unchecked,
      problem,
      waitsFor: status === 'LANDING' ? forgeWait : null,
    };
  }

  unsettled(sessionId: string): Promise<PullRequestEntity | null> {
    return this.database.repository(PullRequestEntity).findOneBy({ sessionId, isSettled: false });
  }

  /** One at a time for each target, so that our own merges never race. It comes before the session's workspace. */
  async inTurn<T>(session: SessionEntity, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const { repositoryId } = await this.projects.get(session.projectId);
    return this.leases.run(`forge ${repositoryId} ${session.targetBranch}`, work, signal);
  }

  create(sessionId: string, place: Pick<PullRequestEntity, 'remote' | 'branch'>): Promise<PullRequestEntity> {
    return insertRecord(this.database.repository(PullRequestEntity), {
      ...place,
      sessionId,
      state: 'OPEN',
      proposals: [],
      isWithdrawn: false,
      isQueued: false,
      standing: { checks: [], approvedBy: [], changesRequestedBy: [], requiredApprovals: 0 },
      feedback: [],
      attempts: 0,
      isSettled: false,
      pushedAt: new Date(),
      changedAt: new Date(),
    });
  }

  /** A pull request whose opening a crash left unrecorded is found by its branch. */
  async visit(row: PullRequestEntity, { projectId, targetBranch: target }: SessionEntity): Promise<Visit> {
    const project = await this.projects.get(projectId);
    const base = await this.forges.requireLink(project, target);
    const fork = await this.forges.sourceOf(project, target, base, row.remote);
    const source = { repository: fork.path, branch: row.branch };
    const visit = { row, project, target, base, fork, source, pull: null };
    if (row.number !== null) return { ...visit, pull: await base.pulls.get(row.number) };
    const pull = await base.pulls.find(source, target);
    // An older one from a branch of the same name is not this session's.
    if (!pull || (pull.state !== 'OPEN' && pull.head !== row.headCommit)) return visit;
    await this.recordOpened(row, pull);
    return { ...visit, pull };
  }

  recordOpened(row: PullRequestEntity, { number, url }: ForgePull): Promise<void> {
    const summary = `Opened pull request #${number}.`;
    return this.change(row, { number, url }, { type: 'pull_request.opened', summary, data: { url } });
  }

  /** For what no one is shown. */
  async update(row: PullRequestEntity, changes: Partial<PullRequestEntity>): Promise<void> {
    await updateRecord(this.database.repository(PullRequestEntity), row, changes);
  }

  change(
    row: PullRequestEntity,
    changes: Partial<PullRequestEntity>,
    event: NewEvent<EventType<'pull_request'>>,
  ): Promise<void> {
    return this.sessions.withLock(row.sessionId, async () => {
      await this.update(row, { ...changes, changedAt: new Date() });
      await this.sessions.record(row.sessionId, event);
    });
  }
}
