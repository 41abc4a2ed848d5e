import {
  QUESTION_TOPICS,
  QUESTION_TRANSITIONS,
  titleOf,
  transition,
  type QuestionKind,
  type QuestionStatus,
  type QuestionTopic,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Between } from 'typeorm';
import { currentActor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { findByPrefix, idRange, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { readPage, type Page } from '../../platform/graphql/paging';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { eventOf, type EventType } from '../../platform/journal/events';
import { Journal } from '../../platform/journal/journal';
import { Lock, type Aggregate, type Locked } from '../../platform/journal/lock';
import { Invalidations } from '../../platform/live/invalidations';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { SESSION_ENDED } from '../sessions/sessions.service';
import { QuestionEntity } from './question.entity';
import type { QuestionsArgs } from './question.model';

export const APPROVAL_OPTIONS = ['approve', 'reject'];

/** An agent that stands still costs more than finished work that waits. */
const URGENCY: Record<QuestionKind, number> = { PERMISSION: 0, CLARIFICATION: 1, DECISION: 2, APPROVAL: 3 };
const POSITIONS = 1e12;
const EXPIRY_QUEUE: Queue<{ questionId: string }> = { name: 'question-expiry' };

export type NewQuestion = Pick<QuestionEntity, 'sessionId' | 'topic' | 'subject' | 'text' | 'options'> &
  Partial<
    Pick<
      QuestionEntity,
      'runId' | 'workPackageId' | 'turnId' | 'details' | 'freeText' | 'needsComment' | 'expiresAt'
    >
  >;

export function ownerOf(question: QuestionEntity): Aggregate {
  return { kind: question.ownerKind, id: question.ownerId };
}

@Injectable()
export class QuestionsService implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly invalidations: Invalidations,
    private readonly redaction: Redaction,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(EXPIRY_QUEUE, 1, async ({ questionId }) => this.expire(await this.get(questionId)));
    this.journal.subscribe(SESSION_ENDED, async (lock) => {
      for (const question of await this.openUnder(lock))
        await this.withdraw(question, 'The session has ended.');
    });
  }

  find(id: string): Promise<QuestionEntity | null> {
    return findByPrefix(this.database.repository(QuestionEntity), id);
  }

  async get(id: string): Promise<QuestionEntity> {
    return (await this.find(id)) ?? notFound('question', id, 'List them with `countersign question list`.');
  }

  open(owner: Aggregate, topic?: QuestionTopic): Promise<QuestionEntity[]> {
    return this.database
      .repository(QuestionEntity)
      .findBy({ ownerKind: owner.kind, ownerId: owner.id, status: 'OPEN', ...(topic && { topic }) });
  }

  async openUnder(lock: Lock, topic?: QuestionTopic): Promise<Locked<QuestionEntity>[]> {
    return (await this.open(lock, topic)).map((question) => lock.guard(question));
  }

  async list({ filter, ...page }: QuestionsArgs): Promise<Page<QuestionEntity> & { totalCount: number }> {
    const query = this.database.repository(QuestionEntity).createQueryBuilder('question');
    if (filter?.status?.length) query.andWhere('question.status = ANY(:status)', { status: filter.status });
    for (const key of ['sessionId', 'runId', 'workPackageId'] as const) {
      const id = filter?.[key];
      if (!id) continue;
      const range = idRange(id) ?? notFound(key.replace('Id', ''), id, 'Check the filter.');
      query.andWhere({ [key]: Between(...range) });
    }
    const totalCount = await query.getCount();
    const cursorOf = (question: QuestionEntity): number => question.urgency * POSITIONS + question.position;
    const found = await readPage(page, this.config.limits, cursorOf, (take, after) => {
      if (after !== null) {
        const cursor = { urgency: Math.floor(after / POSITIONS), position: after % POSITIONS };
        query.andWhere('(question.urgency, question.position) > (:urgency, :position)', cursor);
      }
      return query.orderBy('question.urgency').addOrderBy('question.position').limit(take).getMany();
    });
    return { ...found, totalCount };
  }

  async ask(owner: Lock, { text, details, options, ...values }: NewQuestion): Promise<QuestionEntity> {
    const { kind } = QUESTION_TOPICS[values.topic];
    const question = await insertRecord(this.database.repository(QuestionEntity), {
      freeText: false,
      needsComment: [],
      ...values,
      ownerKind: owner.kind,
      ownerId: owner.id,
      text: this.redaction.text(text),
      details: this.redaction.optionalText(details),
      options: this.redaction.json(options),
      kind,
      urgency: URGENCY[kind],
      status: 'OPEN',
    });
    await this.announce(question, 'question.asked', `Asked: ${question.text}`);
    if (question.expiresAt)
      await this.jobs.enqueue(EXPIRY_QUEUE, { questionId: question.id }, question.expiresAt);
    return question;
  }

  /** For news that changes nothing of what an answer would cover. */
  async revise(question: Locked<QuestionEntity>, text: string | null): Promise<void> {
    const details = this.redaction.optionalText(text);
    if (details === question.details) return;
    await updateRecord(this.database.repository(QuestionEntity), question, { details });
    await this.announce(question, 'question.revised', `Added news to the question: ${question.text}`);
  }

  /** Does nothing to one that has closed. */
  expire(question: QuestionEntity): Promise<void> {
    return this.journal.withLock(ownerOf(question), async (lock) => {
      const present = lock.guard(await this.get(question.id));
      if (present.status === 'OPEN')
        await this.close(present, 'EXPIRED', `No one answered in time: ${present.text}`, {});
    });
  }

  withdraw(question: Locked<QuestionEntity>, withdrawnBecause: string): Promise<void> {
    return this.close(question, 'WITHDRAWN', `Withdrew a question. ${withdrawnBecause}`, {
      withdrawnBecause,
    });
  }

  /** Records the answer without acting on it. */
  markAnswered(question: Locked<QuestionEntity>, answer: string, comment: string | null): Promise<void> {
    const summary = `Answered “${titleOf(answer)}” to: ${question.text}`;
    return this.close(question, 'ANSWERED', summary, { answer, comment, answeredBy: currentActor().name });
  }

  private async close(
    question: Locked<QuestionEntity>,
    to: Exclude<QuestionStatus, 'OPEN'>,
    summary: string,
    changes: Partial<QuestionEntity>,
  ): Promise<void> {
    const status = transition(QUESTION_TRANSITIONS, 'The question', question.status, to);
    await updateRecord(this.database.repository(QuestionEntity), question, {
      ...changes,
      status,
      closedAt: new Date(),
    });
    await this.announce(question, eventOf('question', to), summary);
  }

  private async announce(
    question: QuestionEntity,
    type: EventType<'question'>,
    summary: string,
  ): Promise<void> {
    const { id, topic, answer, comment, status, runId, workPackageId } = question;
    await this.journal.record(ownerOf(question), {
      type,
      summary,
      data: { questionId: id, topic, answer, comment, runId, workPackageId },
    });
    await this.invalidations.publish({ kind: 'question', id, version: status === 'OPEN' ? 1 : 2 });
  }
}
