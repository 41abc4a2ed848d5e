import { ACTION_TRANSITIONS, isFinal, statusInWords, transition, type ActionStatus } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { recordsOf } from '../../base/sessions/session-records';
import { sessionAggregate, SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { updateRecord } from '../../platform/database/record.entity';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { eventOf } from '../../platform/journal/events';
import type { Locked } from '../../platform/journal/lock';
import { Invalidations } from '../../platform/live/invalidations';
import { ActionRequestEntity } from './action-request.entity';

export const ACTION_QUEUE: Queue<{ requestId: string }> = { name: 'action' };
export const TREE_CHANGED = 'The session’s files changed after the request. Request it again.';
export const TOO_LATE = 'Its time ran out before it was performed. Request it again.';

@Injectable()
export class ActionRecords {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly invalidations: Invalidations,
    private readonly sessions: SessionsService,
  ) {}

  async get(id: string, sessionId?: string): Promise<ActionRequestEntity> {
    const within = sessionId === undefined ? {} : { sessionId };
    const request = await findByPrefix(this.database.repository(ActionRequestEntity), id, within);
    return request ?? notFound('action request', id, 'Use the id that the request gave.');
  }

  list(sessionId: string): Promise<ActionRequestEntity[]> {
    return recordsOf(this.database, ActionRequestEntity, sessionId);
  }

  finished({ id, sessionId }: ActionRequestEntity, signal: AbortSignal): Promise<ActionRequestEntity> {
    const read = async (): Promise<ActionRequestEntity | null> => {
      const request = await this.get(id);
      return isFinal(ACTION_TRANSITIONS, request.status) ? request : null;
    };
    return this.invalidations.until(sessionAggregate(sessionId), read, signal);
  }

  /** What a cancelled action printed says how far it got. */
  async addOutput(request: Locked<ActionRequestEntity>, printed: string): Promise<void> {
    const output = [request.output, printed].filter(Boolean).join('\n');
    await updateRecord(this.database.repository(ActionRequestEntity), request, { output });
    await this.sessions.record(request.sessionId, {
      type: 'action.stopped',
      summary: `Action ${request.name}: no longer runs.`,
      data: { requestId: request.id },
    });
  }

  /** The only way to another status. */
  async moveTo(
    request: Locked<ActionRequestEntity>,
    to: ActionStatus,
    changes: Partial<ActionRequestEntity> = {},
  ): Promise<void> {
    const status = transition(ACTION_TRANSITIONS, 'The action', request.status, to);
    const endedAt = isFinal(ACTION_TRANSITIONS, status) ? new Date() : null;
    await updateRecord(this.database.repository(ActionRequestEntity), request, {
      ...changes,
      status,
      endedAt,
    });
    await this.sessions.record(request.sessionId, {
      type: eventOf('action', status),
      summary: `Action ${request.name}: ${statusInWords(status)}.`,
      data: { requestId: request.id, tree: request.tree, approvedBy: request.approvedBy },
    });
    if (status === 'QUEUED') await this.jobs.enqueue(ACTION_QUEUE, { requestId: request.id });
  }
}
