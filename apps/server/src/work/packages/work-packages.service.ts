import {
  activeMsOf,
  CountersignError,
  exhaustedBudget,
  hasEnded,
  LIVE_PACKAGE_STATUSES,
  shortId,
  statusInWords,
  withPackageStatus,
  type Amounts,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { TurnsService } from '../../agents/conversations/turns.service';
import { ProjectsService } from '../../base/projects/projects.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { updateRecord } from '../../platform/database/record.entity';
import { readNewest, type Page } from '../../platform/graphql/paging';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import type { EventType, NewEvent } from '../../platform/journal/events';
import { Journal } from '../../platform/journal/journal';
import type { Aggregate, Locked } from '../../platform/journal/lock';
import { ServerConfig } from '../../platform/server-config';
import { WorkPackageEntity } from './work-package.entity';
import type { WorkPackagesArgs } from './work-package.input';

/** A job says only that a package may be able to move. The rows say what to do. */
export const AUTOPILOT_QUEUE: Queue<{ workPackageId: string }> = { name: 'autopilot' };

export type PackageChanges = Partial<Omit<WorkPackageEntity, 'id'>>;

export type PackageEvent = NewEvent<Exclude<EventType<'package' | 'chunk'>, 'chunk.reviewed'>, 'title'>;

export function packageAggregate(id: string): Aggregate {
  return { kind: 'package', id };
}

export function isLive({ status }: WorkPackageEntity): boolean {
  return LIVE_PACKAGE_STATUSES.includes(status);
}

export function refuse({ id, status }: WorkPackageEntity, nextStep: string): never {
  throw new CountersignError(
    'CONFLICT',
    `Work package ${shortId(id)} is ${statusInWords(status)}. ${nextStep}`,
  );
}

/** Reads packages, and is the only way to change one. */
@Injectable()
export class WorkPackagesService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly jobs: Jobs,
    private readonly projects: ProjectsService,
    private readonly turns: TurnsService,
  ) {}

  find(id: string): Promise<WorkPackageEntity | null> {
    return findByPrefix(this.database.repository(WorkPackageEntity), id);
  }

  async get(id: string): Promise<WorkPackageEntity> {
    return (
      (await this.find(id)) ?? notFound('work package', id, 'List them with `countersign package list`.')
    );
  }

  async list({ filter, ...page }: WorkPackagesArgs): Promise<Page<WorkPackageEntity>> {
    const query = this.database.repository(WorkPackageEntity).createQueryBuilder('package');
    if (filter?.projectId) query.andWhere({ projectId: (await this.projects.get(filter.projectId)).id });
    if (filter?.status?.length) query.andWhere({ status: In(filter.status) });
    return readNewest(page, this.config.limits, query);
  }

  /** Those that are approved and not yet archived. */
  live(where: { projectId?: string } = {}): Promise<WorkPackageEntity[]> {
    return this.database
      .repository(WorkPackageEntity)
      .findBy({ ...where, status: In(LIVE_PACKAGE_STATUSES) });
  }

  /** A transaction that has the package and its chunks to itself. */
  async withLock<T>(id: string, work: (workPackage: Locked<WorkPackageEntity>) => Promise<T>): Promise<T> {
    const fullId = (await this.get(id)).id;
    return this.journal.withLock(packageAggregate(fullId), async (lock) =>
      work(lock.guard(await this.get(fullId))),
    );
  }

  record(
    { id, projectId, settings }: WorkPackageEntity,
    event: PackageEvent | NewEvent<'chunk.reviewed'>,
  ): Promise<void> {
    const data = { projectId, workPackageId: id, title: settings.title, ...event.data };
    return this.journal.record(packageAggregate(id), { ...event, data });
  }

  async change(
    workPackage: Locked<WorkPackageEntity>,
    changes: PackageChanges,
    event: PackageEvent,
  ): Promise<WorkPackageEntity> {
    const { reviewSessionId: before } = workPackage;
    await updateRecord(this.database.repository(WorkPackageEntity), workPackage, {
      ...changes,
      ...withPackageStatus(workPackage, changes.status ?? workPackage.status, new Date()),
    });
    if ('status' in changes || 'reviewSessionId' in changes) {
      for (const id of new Set([before, workPackage.reviewSessionId]))
        if (id) await this.holdBack(workPackage, id);
    }
    await this.record(workPackage, event);
    return workPackage;
  }

  /** The gate lets a final review land only while its package is in that review. */
  private holdBack({ status, reviewSessionId }: Locked<WorkPackageEntity>, sessionId: string): Promise<void> {
    const isInReview = status === 'IN_REVIEW' && reviewSessionId === sessionId;
    const packageHold = isInReview ? null : 'Its work package is not in its final review.';
    return this.sessions.withLock(sessionId, async (session) => {
      if (hasEnded(session.status) || session.packageHold === packageHold) return;
      await this.sessions.update(session, { packageHold });
      await this.sessions.record(sessionId, {
        type: 'session.hold_changed',
        summary: packageHold ?? 'Its work package is ready for the final review.',
      });
    });
  }

  /** A change by a person, after which autopilot looks again. */
  async goOn(
    workPackage: Locked<WorkPackageEntity>,
    changes: PackageChanges,
    event: PackageEvent,
  ): Promise<WorkPackageEntity> {
    const isResumed = workPackage.status === 'WAITING' && !(changes.paused ?? workPackage.paused);
    await this.change(
      workPackage,
      { ...(isResumed && { status: 'ACTIVE', stopReason: null }), ...changes },
      event,
    );
    if (!isLive(workPackage)) return workPackage;
    // A turn that may not go on yet asks again, and is held again.
    if ('budget' in changes || changes.paused === false)
      for (const turn of await this.turns.unfinished({ workPackageId: workPackage.id }))
        await this.turns.resume(turn.id);
    await this.wake(workPackage.id);
    return workPackage;
  }

  wake(workPackageId: string): Promise<void> {
    return this.jobs.enqueue(AUTOPILOT_QUEUE, { workPackageId });
  }

  async spent(workPackage: WorkPackageEntity): Promise<Amounts> {
    const { inputTokens, outputTokens, costUsd } = await this.turns.usage({ workPackageId: workPackage.id });
    return { tokens: inputTokens + outputTokens, costUsd, durationMs: activeMsOf(workPackage, new Date()) };
  }

  async exhausted(workPackage: WorkPackageEntity): Promise<string | null> {
    return exhaustedBudget(workPackage.budget, await this.spent(workPackage));
  }
}
