import {
  defaultCommitMessage,
  leftBehindLines,
  plural,
  statusInWords,
  titleOf,
  whoMustApprove,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { APPROVAL_OPTIONS, QuestionsService, type NewQuestion } from '../../base/questions/questions.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { digest } from '../../platform/digest';
import { Journal } from '../../platform/journal/journal';
import { Lock, type Locked } from '../../platform/journal/lock';
import { VerdictsService } from '../evidence/verdicts.service';
import { GateService, type Standing } from '../gate/gate.service';

const CHANGED = 'The session has changed since it was asked.';

/** Keeps one question open for each session that waits for nothing but a person. */
@Injectable()
export class LandingQuestions implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly questions: QuestionsService,
    private readonly gate: GateService,
    private readonly verdicts: VerdictsService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(
      ['checks.requested', 'session.open', 'session.landing', 'session.driver_changed', 'lines.tried'],
      ({ id }) => this.sync(id),
    );
    this.journal.subscribe(['validation.finished'], async ({ id }, { data }) => {
      if (data.kind !== 'SETUP' && data.kind !== 'COMMAND') await this.sync(id);
    });
    // Work in progress asks nothing, and an edit should not pay for a look at the whole gate.
    this.journal.subscribe(
      ['checkpoint.created', 'session.message_changed', 'workspace.oversized', 'workspace.left_out'],
      async (lock) => {
        const { id } = lock;
        const question = await this.waiting(lock);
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
      const wanted =
        standing?.gate.nextStep === 'APPROVE'
          ? questionFor(session, standing, (await this.verdicts.of(session, standing)).text)
          : null;
      const question = await this.waiting(session.lock);
      if (question && question.subject === wanted?.subject)
        return this.questions.revise(question, wanted.details ?? null);
      if (question) await this.questions.withdraw(question, because);
      if (wanted) await this.questions.ask(session.lock, wanted);
    });
  }

  /** For a decision that was made on the session itself. */
  async markAnswered(session: Locked<SessionEntity>, answer: string, comment: string | null): Promise<void> {
    const question = await this.waiting(session.lock);
    if (question) await this.questions.markAnswered(question, answer, comment);
  }

  private async waiting(lock: Lock): Promise<Locked<QuestionEntity> | undefined> {
    return (await this.questions.openUnder(lock, 'landing'))[0];
  }
}

function contentOf({ baseCommit, tree }: SessionEntity): string {
  return `${baseCommit} ${tree}`;
}

/** What a question says when approving it lands the session. Its subject names all that the approval would cover. */
export function aboutLanding(
  session: SessionEntity,
  { gate, evidence, commitMessage, assessment: { diff } }: Standing,
  verdict?: string,
): Pick<NewQuestion, 'sessionId' | 'subject' | 'details' | 'needsComment'> {
  const { prompt, description } = session;
  const toWaive = gate.blockers.filter((blocker) => blocker.waivable);
  const editedMessage = commitMessage === defaultCommitMessage(prompt, description) ? [] : [commitMessage];
  const details = [
    `${plural(diff.files.length, 'file')} changed, +${diff.additions} −${diff.deletions}.`,
    ...(verdict === undefined ? [] : [verdict]),
    ...evidence.checks.map(({ name, status }) => `${name}: ${statusInWords(status ?? 'not run')}`),
    ...editedMessage.map((message) => `Commit message: ${message}`),
    ...leftBehindLines(session.leftOut),
    ...toWaive.map((blocker) => `Approving accepts this: ${blocker.message}`),
    ...(evidence.requesters ? [whoMustApprove(evidence.requesters)] : []),
  ];
  const covered = [
    session.targetBranch,
    ...toWaive.flatMap(({ code, subject }) => [code, subject]),
    ...editedMessage,
  ];
  return {
    sessionId: session.id,
    subject: `${contentOf(session)} ${digest(...covered)}`,
    details: details.join('\n'),
    needsComment: toWaive.length > 0 ? ['approve'] : [],
  };
}

function questionFor(session: SessionEntity, standing: Standing, verdict: string): NewQuestion {
  return {
    ...aboutLanding(session, standing, verdict),
    workPackageId: session.workPackageId,
    topic: 'landing',
    text: `Land “${titleOf(session.prompt)}” on ${session.targetBranch}?`,
    options: APPROVAL_OPTIONS,
  };
}
