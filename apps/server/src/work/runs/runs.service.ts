import {
  CountersignError,
  hasRunEnded,
  isRunAtWork,
  presentReport,
  RUN_TRANSITIONS,
  shortId,
  statusInWords,
  statusUnderWay,
  transition,
  type RunStatus,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { ProjectsService } from '../../base/projects/projects.service';
import { QuestionEntity } from '../../base/questions/question.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { updateRecord } from '../../platform/database/record.entity';
import { newestMatches } from '../../platform/database/text-search';
import { readPage, type Page } from '../../platform/graphql/paging';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import type { EventType, NewEvent } from '../../platform/journal/events';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { Invalidations } from '../../platform/live/invalidations';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { DeliveriesService } from '../../record/undo/deliveries.service';
import { clockOf, isHeld, ownerOfRun, RunEntity } from './run.entity';
import type { RunsArgs } from './run.input';

export const ADVANCE_QUEUE: Queue<{ runId: string }> = { name: 'run-advance', pausable: true };

type RunChanges = Partial<Omit<RunEntity, 'id' | 'status'>>;

export function requireUnderWay(run: RunEntity): void {
  if (!hasRunEnded(run.status)) return;
  const message = `Run ${shortId(run.id)} has ended as ${statusInWords(run.status)}. Start a new one with \`countersign run\`.`;
  throw new CountersignError('CONFLICT', message);
}

/** Reads runs and keeps their rows. Call whatever changes one inside `withLock`. */
@Injectable()
export class RunsService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly jobs: Jobs,
    private readonly invalidations: Invalidations,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly deliveries: DeliveriesService,
  ) {}

  find(id: string): Promise<RunEntity | null> {
    return findByPrefix(this.database.repository(RunEntity), id);
  }

  async get(id: string): Promise<RunEntity> {
    return (await this.find(id)) ?? notFound('run', id, 'List them with `countersign run list`.');
  }

  ofSession(sessionId: string): Promise<RunEntity[]> {
    return rowsWith(this.database.repository(RunEntity), 'sessionId', sessionId, { position: 'ASC' });
  }

  underWayIn(sessionId: string): Promise<RunEntity | null> {
    return this.database.repository(RunEntity).findOneBy({ sessionId, endedAt: IsNull() });
  }

  async list({ filter, ...page }: RunsArgs): Promise<Page<RunEntity>> {
    const query = this.database.repository(RunEntity).createQueryBuilder('run');
    if (filter?.projectId) query.andWhere({ projectId: (await this.projects.get(filter.projectId)).id });
    if (filter?.status?.length) query.andWhere('run.status = ANY(:status)', { status: filter.status });
    const search = this.redaction.optionalText(filter?.search)?.trim();
    const read = newestMatches(query, { text: 'run.goal', search });
    return readPage(page, this.config.limits, (run: RunEntity) => run.position, read);
  }

  /** Null until it has ended. */
  async report({ summary, status, sessionId }: RunEntity): Promise<string | null> {
    // What lands from a stored plan's session is a later run's work.
    if (summary === null || sessionId === null || status === 'PLANNED') return summary;
    const session = await this.sessions.get(sessionId);
    return presentReport(summary, session.status, await this.deliveries.ofSession(session));
  }

  /** Oldest first, with those that its tools and agents asked. */
  questions(runId: string, status?: 'OPEN'): Promise<QuestionEntity[]> {
    return this.database
      .repository(QuestionEntity)
      .find({ where: { runId, ...(status && { status }) }, order: { position: 'ASC' } });
  }

  /** A transaction that has the run to itself, and ends by bringing its status in line with what was done. */
  withLock<T>(known: RunEntity, work: (run: Locked<RunEntity>) => Promise<T>): Promise<T> {
    return this.journal.withLock(ownerOfRun(known), async (lock) => {
      const run = lock.guard(await this.get(known.id));
      const result = await work(run);
      if (!hasRunEnded(run.status)) await this.settle(run);
      await this.invalidate(run.id);
      return result;
    });
  }

  update(run: Locked<RunEntity>, changes: RunChanges): Promise<RunEntity> {
    return updateRecord<RunEntity>(this.database.repository(RunEntity), run, changes);
  }

  /** Adds to what the planner or the agent will be told. */
  observe(run: Locked<RunEntity>, observation: string, changes: RunChanges): Promise<RunEntity> {
    return this.update(run, {
      ...changes,
      observations: [...run.observations, this.redaction.text(observation)],
    });
  }

  record(
    run: RunEntity,
    { data, ...event }: NewEvent<EventType<'run' | 'plan' | 'step'>, 'runId'>,
  ): Promise<void> {
    return this.journal.record(ownerOfRun(run), { ...event, data: { runId: run.id, ...data } });
  }

  /** The only way to another status. */
  async moveTo(run: Locked<RunEntity>, to: RunStatus, changes: RunChanges = {}): Promise<void> {
    const status = transition(RUN_TRANSITIONS, `Run ${shortId(run.id)}`, run.status, to);
    const clock = { workedMs: clockOf(run), workingSince: isRunAtWork(status) ? new Date() : null };
    await updateRecord(this.database.repository(RunEntity), run, { ...changes, ...clock, status });
    const ended = hasRunEnded(status);
    await this.record(run, {
      type: ended ? 'run.finished' : 'run.status_changed',
      summary: ended ? `The run ended as ${statusInWords(status)}.` : `The run is ${statusInWords(status)}.`,
      data: {
        status,
        projectId: run.projectId,
        sessionId: run.sessionId,
        ...(ended && { report: run.summary }),
      },
    });
  }

  /** Has a worker decide what the run does next. */
  wake(runId: string, at?: Date): Promise<void> {
    return this.jobs.enqueue(ADVANCE_QUEUE, { runId }, at);
  }

  /** Something has happened that a waiting step may have waited for. */
  async wakeSteps(run: Locked<RunEntity>): Promise<void> {
    await this.update(run, { wakes: run.wakes + 1 });
    await this.wake(run.id);
  }

  invalidate(id: string): Promise<void> {
    return this.invalidations.publish({ kind: 'run', id, version: Date.now() });
  }

  private async settle(run: Locked<RunEntity>): Promise<void> {
    const open = await this.questions(run.id, 'OPEN');
    const lacksJob = open.some(({ topic }) => topic === 'job');
    const status = statusUnderWay(
      { phase: run.phase, isHeld: isHeld(run) || lacksJob, isExecuting: run.executorId !== null },
      open.map(({ kind }) => kind),
    );
    if (status !== run.status) await this.moveTo(run, status);
  }
}
