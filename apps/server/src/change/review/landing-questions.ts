import { plural, statusInWords, titleOf, whoMustApprove } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { APPROVAL_OPTIONS, QuestionsService, type NewQuestion } from '../../base/questions/questions.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { sessionAggregate, SessionsService } from '../../base/sessions/sessions.service';
import { digest } from '../../platform/digest';
import { Journal } from '../../platform/journal/journal';
import { GateService, type Standing } from '../gate/gate.service';
import { CHECKS_REQUESTED } from '../validations/checks.service';
import { VALIDATION_FINISHED } from '../validations/validations.service';

export const LANDING_TOPIC = 'landing';

const CHANGED = 'The session has changed since it was asked.';

/** Keeps one question open for each session that waits for nothing but a person. */
@Injectable()
export class LandingQuestions implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly questions: QuestionsService,
    private readonly gate: GateService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(
      [CHECKS_REQUESTED, 'session.open', 'session.landing', 'session.driver_changed'],
      ({ id }) => this.sync(id),
    );
    this.journal.subscribe([VALIDATION_FINISHED], async ({ id }, { data }) => {
      if (data?.['kind'] !== 'SETUP' && data?.['kind'] !== 'COMMAND') await this.sync(id);
    });
    // Work in progress asks nothing, and an edit should not pay for a look at the whole gate.
    this.journal.subscribe(
      ['checkpoint.created', 'session.message_changed', 'workspace.oversized'],
      async ({ id }) => {
        const question = await this.waiting(id);
        if (!question) return;
        if (question.subject.startsWith(contentOf(await this.sessions.get(id)))) await this.sync(id);
        else await this.questions.withdraw(question, CHANGED);
      },
    );
  }

  sync(sessionId: string, because = CHANGED): Promise<void> {
    return this.sessions.withLock(sessionId, async (session) => {
      const standing =
        session.status === 'OPEN' && session.driver === null ? await this.gate.evaluate(session) : null;
      const wanted = standing?.gate.nextStep === 'APPROVE' ? questionFor(session, standing) : null;
      const question = await this.waiting(session.id);
      if (question?.subject === wanted?.subject) return;
      if (question) await this.questions.withdraw(question, because);
      if (wanted) await this.questions.ask(sessionAggregate(session.id), wanted);
    });
  }

  /** For a decision that was made on the session itself. */
  async markAnswered(session: SessionEntity, answer: string, comment: string | null): Promise<void> {
    const question = await this.waiting(session.id);
    if (question) await this.questions.markAnswered(question, answer, comment);
  }

  private async waiting(sessionId: string): Promise<QuestionEntity | undefined> {
    return (await this.questions.open(sessionAggregate(sessionId), LANDING_TOPIC))[0];
  }
}

function contentOf({ baseCommit, tree }: SessionEntity): string {
  return `${baseCommit} ${tree}`;
}

function questionFor(
  session: SessionEntity,
  { gate, evidence, assessment: { diff } }: Standing,
): NewQuestion {
  const toWaive = gate.blockers.filter((blocker) => blocker.waivable);
  const details = [
    `${plural(diff.files.length, 'file')} changed, +${diff.additions} −${diff.deletions}.`,
    ...evidence.checks.map(({ name, status }) => `${name}: ${statusInWords(status ?? 'not run')}`),
    ...toWaive.map((blocker) => `Approving accepts this: ${blocker.message}`),
    ...(evidence.requesters ? [whoMustApprove(evidence.requesters)] : []),
  ];
  return {
    sessionId: session.id,
    workPackageId: session.workPackageId,
    kind: 'APPROVAL',
    topic: LANDING_TOPIC,
    subject: `${contentOf(session)} ${digest(...toWaive.flatMap(({ code, subject }) => [code, subject]))}`,
    text: `Land “${titleOf(session.prompt)}” on ${session.targetBranch}?`,
    details: details.join('\n'),
    options: APPROVAL_OPTIONS,
    needsComment: toWaive.length > 0 ? ['approve'] : [],
  };
}
