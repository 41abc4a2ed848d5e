import {
  CountersignError,
  hasEnded,
  SESSION_TRANSITIONS,
  shortId,
  statusInWords,
  transition,
  type SessionStatus,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { findByPrefix, idRange, isFullId, notFound } from '../../platform/database/find-by-prefix';
import { updateRecord } from '../../platform/database/record.entity';
import { newestMatches } from '../../platform/database/text-search';
import { readPage, type Page } from '../../platform/graphql/paging';
import { requireText } from '../../platform/input';
import { eventOf, type EventType, type NewEvent } from '../../platform/journal/events';
import { Journal } from '../../platform/journal/journal';
import type { Aggregate, Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { requireVersion } from '../../platform/versions';
import { ProjectsService } from '../projects/projects.service';
import { SessionEntity } from './session.entity';
import type { SessionsArgs, SetCommitMessageInput } from './session.input';
import { UndoEntity } from './undo.entity';

export const SESSION_ENDED = [
  'session.landed',
  'session.completed',
  'session.failed',
  'session.cancelled',
] as const;

type SessionChanges = Partial<Omit<SessionEntity, 'id' | 'status'>>;

export function sessionAggregate(id: string): Aggregate {
  return { kind: 'session', id };
}

export function requireOpen(session: SessionEntity): void {
  if (session.status === 'OPEN') return;
  const nextStep = hasEnded(session.status)
    ? 'Start a new session for more work.'
    : 'Wait for the landing, or cancel it.';
  throw new CountersignError(
    'CONFLICT',
    `Session ${shortId(session.id)} is ${statusInWords(session.status)}. ${nextStep}`,
  );
}

/** Capture first. A caller that names no tree decides on whatever is there. */
export function requireTree({ id, tree }: SessionEntity, shown: string | null | undefined): void {
  if ((shown ?? tree) === tree) return;
  const message = `Session ${shortId(id)} has changed since you saw it. Look at its present diff, then decide again.`;
  throw new CountersignError('STALE', message);
}

export function requireNotDeleted(session: SessionEntity): SessionEntity {
  if (session.deletedAt === null) return session;
  const landed = session.landedCommit && ` What it landed is commit ${session.landedCommit.slice(0, 8)}.`;
  throw new CountersignError(
    'CONFLICT',
    `Session ${shortId(session.id)} was deleted.${landed ?? ''} Start a new session for more work.`,
  );
}

/** Whoever holds it has the session's files and git objects to themselves. */
export function sessionLease(id: string): string {
  return `session ${id}`;
}

@Injectable()
export class SessionsService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
  ) {}

  find(id: string): Promise<SessionEntity | null> {
    return findByPrefix(this.database.repository(SessionEntity), id);
  }

  async get(id: string): Promise<SessionEntity> {
    return (await this.find(id)) ?? notFound('session', id, 'List them with `countersign session list`.');
  }

  /** Looks only a prefix up, so a session with that id need not exist. */
  async fullId(id: string): Promise<string> {
    return isFullId(id) ? id : (await this.get(id)).id;
  }

  /** For a commit without a trailer, which a squash on a forge may drop. */
  async landedAs(commit: string): Promise<SessionEntity | null> {
    return (await rowsWith(this.database.repository(SessionEntity), 'landedCommit', commit))[0] ?? null;
  }

  /** The session that this one takes back. */
  async undoneBy(sessionId: string): Promise<SessionEntity | null> {
    const [undo] = await rowsWith(this.database.repository(UndoEntity), 'sessionId', sessionId);
    return undo ? this.get(undo.undoneSessionId) : null;
  }

  async list({ filter, ...page }: SessionsArgs): Promise<Page<SessionEntity>> {
    const query = this.database
      .repository(SessionEntity)
      .createQueryBuilder('session')
      .where('session.deleted_at IS NULL');
    if (filter?.projectId) query.andWhere({ projectId: (await this.projects.get(filter.projectId)).id });
    if (filter?.status?.length) query.andWhere('session.status = ANY(:status)', { status: filter.status });
    const search = this.redaction.optionalText(filter?.search)?.trim();
    const read = newestMatches(query, {
      text: "session.prompt || ' ' || coalesce(session.description, '')",
      search,
      // Short words such as "add" are hexadecimal too, and would match sessions at random.
      ids: search && search.length >= 6 ? idRange(search) : null,
    });
    return readPage(page, this.config.limits, (session: SessionEntity) => session.position, read);
  }

  /** A transaction that has the session to itself. The work gets it as it is under the lock. */
  async withLock<T>(id: string, work: (session: Locked<SessionEntity>) => Promise<T>): Promise<T> {
    const fullId = await this.fullId(id);
    return this.journal.withLock(sessionAggregate(fullId), async (lock) =>
      work(lock.guard(await this.get(fullId))),
    );
  }

  record<Type extends EventType>(sessionId: string, event: NewEvent<Type>): Promise<void> {
    return this.journal.record(sessionAggregate(sessionId), event);
  }

  update(session: Locked<SessionEntity>, changes: SessionChanges): Promise<SessionEntity> {
    return updateRecord(this.database.repository(SessionEntity), session, {
      ...changes,
      updatedAt: new Date(),
    });
  }

  /** The only way to another status. */
  async moveTo(
    session: Locked<SessionEntity>,
    to: SessionStatus,
    summary: string,
    changes: SessionChanges = {},
  ): Promise<SessionEntity> {
    const status = transition(SESSION_TRANSITIONS, `Session ${shortId(session.id)}`, session.status, to);
    // What follows a session's end must not happen a second time.
    const type = session.status === 'REVERTED' ? 'session.restored' : eventOf('session', status);
    const updatedAt = new Date();
    const endedAt = session.endedAt ?? (hasEnded(status) ? updatedAt : null);
    await updateRecord(this.database.repository(SessionEntity), session, {
      ...changes,
      status,
      updatedAt,
      endedAt,
    });
    await this.record(session.id, {
      type,
      summary,
      data: { tree: session.tree },
    });
    return this.get(session.id);
  }

  /** Null hands the session back to people. */
  setDriver(sessionId: string, driver: string | null): Promise<void> {
    return this.withLock(sessionId, async (session) => {
      if (session.driver === driver) return;
      const summary =
        driver === null
          ? `The ${session.driver ?? ''} let go of the session.`
          : `The ${driver} took over the session.`;
      await this.update(session, { driver });
      await this.record(session.id, { type: 'session.driver_changed', summary, data: { driver } });
    });
  }

  setCommitMessage({ sessionId, message, replaces }: SetCommitMessageInput): Promise<SessionEntity> {
    const commitMessage = this.redaction
      .text(requireText(message, 'commit message', 'Give at least a subject line.'))
      .trim();
    return this.withLock(sessionId, async (session) => {
      requireOpen(session);
      requireVersion('The commit message', session.commitMessage, replaces);
      await this.update(session, { commitMessage });
      await this.record(session.id, {
        type: 'session.message_changed',
        summary: 'Changed the commit message.',
        data: { commitMessage },
      });
      return session;
    });
  }
}
