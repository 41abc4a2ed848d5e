import { QUESTION_TRANSITIONS, titleOf, transition, type QuestionStatus } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Between } from 'typeorm';
import { currentActor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { findByPrefix, idRange, notFound } from '../../platform/database/find-by-prefix';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { readPage, type Page } from '../../platform/graphql/paging';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Journal, type Aggregate } from '../../platform/journal/journal';
import { Invalidations } from '../../platform/live/invalidations';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { SESSION_ENDED } from '../sessions/sessions.service';
import { QuestionEntity, type QuestionKind } from './question.entity';
import type { QuestionsArgs } from './question.model';

export const APPROVAL_OPTIONS = ['approve', 'reject'];

/** An agent that stands still costs more than finished work that waits. */
const URGENCY: Record<QuestionKind, number> = { PERMISSION: 0, CLARIFICATION: 1, DECISION: 2, APPROVAL: 3 };
const POSITIONS = 1e12;
const EXPIRY_QUEUE: Queue<{ questionId: string }> = { name: 'question-expiry' };

export type NewQuestion = Pick<
  QuestionEntity,
  'sessionId' | 'kind' | 'topic' | 'subject' | 'text' | 'options'
> &
  Partial<
    Pick<
      QuestionEntity,
      'runId' | 'workPackageId' | 'turnId' | 'details' | 'freeText' | 'needsComment' | 'expiresAt'
    >
  >;

export function ownerOf(question: QuestionEntity): Aggregate {
  return { kind: question.ownerKind, id: question.ownerId };
}

/** Keeps the questions. Call whatever changes one under its owner's lock. */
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
    this.journal.subscribe(SESSION_ENDED, async (session) => {
      for (const question of await this.open(session))
        await this.withdraw(question, 'The session has ended.');
    });
  }

  find(id: string): Promise<QuestionEntity | null> {
    return findByPrefix(this.database.repository(QuestionEntity), id);
  }

  async get(id: string): Promise<QuestionEntity> {
    return (await this.find(id)) ?? notFound('question', id, 'List them with `countersign question list`.');
  }

  open(owner: Aggregate, topic?: string): Promise<QuestionEntity[]> {
    return this.database
      .repository(QuestionEntity)
      .findBy({ ownerKind: owner.kind, ownerId: owner.id, status: 'OPEN', ...(topic && { topic }) });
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

  async ask(owner: Aggregate, { text, details, options, ...values }: NewQuestion): Promise<QuestionEntity> {
    const question = await insertRecord(this.database.repository(QuestionEntity), {
      freeText: false,
      needsComment: [],
      ...values,
      ownerKind: owner.kind,
      ownerId: owner.id,
      text: this.redaction.text(text),
      details: this.redaction.optionalText(details),
      options: this.redaction.json(options),
      urgency: URGENCY[values.kind],
      status: 'OPEN',
    });
    await this.announce(question, 'question.asked', `Asked: ${question.text}`);
    if (question.expiresAt)
      await this.jobs.enqueue(EXPIRY_QUEUE, { questionId: question.id }, question.expiresAt);
    return question;
  }

  /** Does nothing to one that has closed. It takes the owner's lock itself. */
  expire(question: QuestionEntity): Promise<void> {
    return this.journal.withLock(ownerOf(question), async () => {
      const present = await this.get(question.id);
      if (present.status === 'OPEN')
        await this.close(present, 'EXPIRED', `No one answered in time: ${present.text}`, {});
    });
  }

  withdraw(question: QuestionEntity, withdrawnBecause: string): Promise<void> {
    return this.close(question, 'WITHDRAWN', `Withdrew a question. ${withdrawnBecause}`, {
      withdrawnBecause,
    });
  }

  /** Records the answer without acting on it. */
  markAnswered(question: QuestionEntity, answer: string, comment: string | null): Promise<void> {
    const summary = `Answered “${titleOf(answer)}” to: ${question.text}`;
    return this.close(question, 'ANSWERED', summary, { answer, comment, answeredBy: currentActor().name });
  }

  private async close(
    question: QuestionEntity,
    to: QuestionStatus,
    summary: string,
    changes: Partial<QuestionEntity>,
  ): Promise<void> {
    const status = transition(QUESTION_TRANSITIONS, 'The question', question.status, to);
    await updateRecord(this.database.repository(QuestionEntity), question, {
      ...changes,
      status,
      closedAt: new Date(),
    });
    await this.announce(question, `question.${status.toLowerCase()}`, summary);
  }

  private async announce(question: QuestionEntity, type: string, summary: string): Promise<void> {
    const { id, topic, answer, comment, status, runId, workPackageId } = question;
    await this.journal.record(ownerOf(question), {
      type,
      summary,
      data: { questionId: id, topic, answer, comment, runId, workPackageId },
    });
    await this.invalidations.publish({ kind: 'question', id, version: status === 'OPEN' ? 1 : 2 });
  }
}
