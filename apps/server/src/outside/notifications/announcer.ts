import { howItClosed, statusInWords, titleOf } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import { Journal } from '../../platform/journal/journal';
import { RunsService } from '../../work/runs/runs.service';
import { Outbox } from './outbox';

/** Chooses the events that are worth a message. A failed check that an agent goes on to fix is not one. */
@Injectable()
export class Announcer implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly questions: QuestionsService,
    private readonly runs: RunsService,
    private readonly outbox: Outbox,
  ) {}

  onModuleInit(): void {
    const questionEvents = [
      'question.asked',
      'question.answered',
      'question.withdrawn',
      'question.expired',
    ] as const;
    this.journal.subscribe(questionEvents, async (_, event) =>
      this.question(await this.questions.get(event.data.questionId)),
    );
    this.journal.subscribe(['run.finished'], (_, event) => this.run(event.data.runId));
    this.journal.subscribe(
      ['package.stopped', 'package.finished', 'package.completed', 'package.cancelled'],
      ({ id }, { type, summary, data }) =>
        this.outbox.post({
          kind: type === 'package.stopped' ? 'PACKAGE_STOPPED' : 'PACKAGE_FINISHED',
          title: titleOf(data.title),
          body: summary,
          path: `/packages/${id}`,
        }),
    );
    this.journal.subscribe(['debt.registered'], async (_, event, by) => {
      if (by.kind === 'person') return;
      const title = event.data.blocking ? 'Found debt that holds the queue' : 'Found debt to carry forward';
      await this.outbox.post({ kind: 'INSIGHT', title, body: event.data.text, path: '/debt' });
    });
    this.journal.subscribe(['note.added'], async ({ id }, event, by) => {
      if (by.kind !== 'agent' || event.data.level === 'INFO') return;
      await this.outbox.post({
        kind: 'INSIGHT',
        title: `${by.name} warns`,
        body: event.data.message,
        path: `/sessions/${id}`,
      });
    });
  }

  private question(question: QuestionEntity): Promise<void> {
    const { id: questionId, text: title, details, sessionId, status } = question;
    const about = { questionId, title, path: sessionId === null ? '/' : `/sessions/${sessionId}` };
    return this.outbox.post(
      status === 'OPEN'
        ? { ...about, kind: 'QUESTION_ASKED', body: details ?? '' }
        : { ...about, kind: 'QUESTION_CLOSED', body: howItClosed(question) },
    );
  }

  private async run(id: string): Promise<void> {
    const { goal, status, summary, checked } = await this.runs.get(id);
    if (status === 'DRY_RUN') return;
    const checks = checked?.results.map((check) => `${check.name}: ${statusInWords(check.status)}`) ?? [];
    // A summary opens with how the run ended, and why.
    const body = [titleOf(summary ?? `The run ended as ${statusInWords(status)}.`), ...checks].join('\n');
    await this.outbox.post({ kind: 'RUN_FINISHED', title: titleOf(goal), body, path: `/runs/${id}` });
  }
}
