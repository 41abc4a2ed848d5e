import {
  DIFF_PARTS_QUOTED,
  isFinal,
  shortId,
  titleOf,
  transition,
  TURN_TRANSITIONS,
  type TurnStatus,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { Database } from '../../platform/database/database';
import { findByPrefix, notFound } from '../../platform/database/find-by-prefix';
import { updateRecord } from '../../platform/database/record.entity';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import type { EventType } from '../../platform/journal/events';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { ConversationEntity, TurnEntity } from './conversation.entity';
import { ConversationsService, scopeOf } from './conversations.service';
import { TranscriptsService } from './transcripts.service';

export const TURN_QUEUE: Queue<{ turnId: string; job: number; projectId: string }> = {
  name: 'turn',
  pausable: true,
};

type TurnChanges = Partial<Omit<TurnEntity, 'id' | 'status'>>;

/** Every write to a turn. Its owner's lock guards its status. */
@Injectable()
export class TurnRecords {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly jobs: Jobs,
    private readonly conversations: ConversationsService,
    private readonly transcripts: TranscriptsService,
  ) {}

  async get(id: string): Promise<TurnEntity> {
    const turn = await findByPrefix(this.database.repository(TurnEntity), id);
    return turn ?? notFound('turn', id, 'Find it in its conversation.');
  }

  unfinished(ownerId: string): Promise<TurnEntity[]> {
    return this.database
      .repository(TurnEntity)
      .find({ where: { ownerId, endedAt: IsNull() }, order: { position: 'ASC' } });
  }

  async withLock<T>(id: string, work: (turn: Locked<TurnEntity>) => Promise<T>): Promise<T> {
    const turn = await this.get(id);
    const { owner } = scopeOf(await this.conversations.get(turn.conversationId));
    return this.journal.withLock(owner, async (lock) => work(lock.guard(await this.get(turn.id))));
  }

  update(turn: TurnEntity, changes: TurnChanges): Promise<TurnEntity> {
    return updateRecord<TurnEntity>(this.database.repository(TurnEntity), turn, changes);
  }

  async assign(
    turn: TurnEntity,
    { name: agent, model }: { name: string; model: string | null },
  ): Promise<void> {
    if (turn.agent === agent && turn.model === model) return;
    await this.update(turn, { agent, model });
    await this.database.repository(ConversationEntity).update({ id: turn.conversationId }, { agent });
  }

  /** The only way to another status. */
  async moveTo(
    turn: Locked<TurnEntity>,
    to: TurnStatus,
    changes: TurnChanges = {},
  ): Promise<Locked<TurnEntity>> {
    const status = transition(TURN_TRANSITIONS, `Turn ${shortId(turn.id)}`, turn.status, to);
    const endedAt = isFinal(TURN_TRANSITIONS, status) ? new Date() : null;
    await updateRecord(this.database.repository(TurnEntity), turn, {
      waitingFor: null,
      waitingUntil: null,
      ...changes,
      status,
      endedAt,
    });
    await (endedAt ? this.transcripts.close(turn) : this.transcripts.write(turn, []));
    if (endedAt) await this.announce(turn, 'turn.finished', endingOf(turn));
    else if (status === 'WAITING') await this.announce(turn, 'turn.waiting', waitOf(turn));
    return turn;
  }

  /** Earlier jobs of the turn will do nothing. */
  async enqueue(turn: Locked<TurnEntity>, startAfter?: Date): Promise<void> {
    await this.update(turn, { job: turn.job + 1 });
    const { projectId } = await this.conversations.get(turn.conversationId);
    await this.jobs.enqueue(TURN_QUEUE, { turnId: turn.id, job: turn.job, projectId }, startAfter);
  }

  /** Has the turn look again at what it waits for, or is about to. */
  async wake(turn: Locked<TurnEntity>): Promise<void> {
    if (turn.status === 'RUNNING') await this.update(turn, { woken: true });
    if (turn.status === 'WAITING') await this.enqueue(await this.moveTo(turn, 'QUEUED'));
  }

  /** Not under the lock: only the turn's own calls write this. */
  async noteDiffRead(turnId: string, parts: readonly number[]): Promise<void> {
    await this.database.query(
      `UPDATE turns SET unread_diff_parts = ARRAY(SELECT part FROM unnest(unread_diff_parts) part WHERE part <> ALL($2))
       WHERE id = $1 AND unread_diff_parts IS NOT NULL`,
      [turnId, parts],
    );
  }

  async noteDiffUnread(turnId: string, part: number): Promise<void> {
    await this.database.query(
      `UPDATE turns SET unread_diff_parts = unread_diff_parts || $2::integer
       WHERE id = $1 AND $2 > $3::integer AND $2 <> ALL(unread_diff_parts)`,
      [turnId, part, DIFF_PARTS_QUOTED],
    );
  }

  async announce(turn: TurnEntity, type: EventType<'turn'>, phrase: string): Promise<void> {
    const { id: turnId, conversationId, role, agent, status } = turn;
    const { owner, runId, workPackageId } = scopeOf(await this.conversations.get(conversationId));
    await this.journal.record(owner, {
      type,
      summary: `The ${role} (${agent}) ${phrase}`,
      data: { turnId, conversationId, role, status, runId, workPackageId },
    });
  }
}

function endingOf({ status, failure }: TurnEntity): string {
  if (failure) return `failed: ${titleOf(failure.message)}`;
  return status === 'SUCCEEDED' ? 'replied.' : 'was cancelled.';
}

function waitOf({ waitingFor, waitingUntil }: TurnEntity): string {
  if (waitingUntil) return `tries again at ${waitingUntil.toISOString()}.`;
  return waitingFor === 'ANSWER' ? 'waits for an answer.' : 'is paused.';
}
