import { truncate } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AnswersService } from '../../base/questions/answers.service';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService, type NewQuestion } from '../../base/questions/questions.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { Database } from '../../platform/database/database';
import { updateRecord } from '../../platform/database/record.entity';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { ActionRecords, TOO_LATE, TREE_CHANGED } from './action-records';
import { ActionRequestEntity } from './action-request.entity';

const TOPIC = 'action';

export type Asker = Pick<NewQuestion, 'runId' | 'workPackageId' | 'turnId'>;

/** The question that a request waits for. However it closes, the request follows. */
@Injectable()
export class ActionApprovals implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
    private readonly questions: QuestionsService,
    private readonly answers: AnswersService,
    private readonly records: ActionRecords,
  ) {}

  onModuleInit(): void {
    this.answers.handle(TOPIC, {
      synonyms: new Map(Object.entries({ approve: 'allow', reject: 'deny' })),
      refresh: async ({ ownerId }) => {
        if ((await this.sessions.get(ownerId)).status === 'OPEN') await this.checkpoints.take(ownerId);
      },
      apply: (question) => this.follow(question),
    });
    this.journal.subscribe(['question.withdrawn', 'question.expired'], async (lock, { data }) => {
      if (data.topic === TOPIC) await this.follow(lock.guard(await this.questions.get(data.questionId)));
    });
    this.journal.subscribe(['checkpoint.created'], async (session, { data }) => {
      for (const question of await this.questions.openUnder(session, TOPIC)) {
        const { tree } = await this.records.get(question.subject);
        if (tree !== data.tree) await this.questions.withdraw(question, TREE_CHANGED);
      }
    });
  }

  async ask(request: Locked<ActionRequestEntity>, details: string, asker: Asker = {}): Promise<void> {
    const { id: questionId } = await this.questions.ask(request.lock, {
      ...asker,
      sessionId: request.sessionId,
      topic: TOPIC,
      subject: request.id,
      text: `Allow this action? ${truncate(request.title, 200)}`,
      details,
      options: ['allow', 'deny'],
      expiresAt: request.expiresAt,
    });
    await updateRecord(this.database.repository(ActionRequestEntity), request, { questionId });
  }

  private async follow(question: Locked<QuestionEntity>): Promise<void> {
    const { subject, status, answer, answeredBy, comment, withdrawnBecause } = question;
    const request = question.lock.guard(await this.records.get(subject));
    if (status === 'EXPIRED') return this.records.moveTo(request, status, { output: TOO_LATE });
    if (status === 'WITHDRAWN') return this.records.moveTo(request, status, { output: withdrawnBecause });
    if (answer === 'allow') return this.records.moveTo(request, 'QUEUED', { approvedBy: answeredBy });
    const output = `A person denied it. ${comment ?? 'Go on without it.'}`;
    return this.records.moveTo(request, 'DENIED', { output });
  }
}
