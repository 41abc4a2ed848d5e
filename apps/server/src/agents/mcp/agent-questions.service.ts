import { CountersignError, type QuestionStatus } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AnswersService } from '../../base/questions/answers.service';
import { QuestionsService } from '../../base/questions/questions.service';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { Journal } from '../../platform/journal/journal';
import { Invalidations } from '../../platform/live/invalidations';
import { waitAtMost, type SessionCall } from '../tools/served-tool';

const TOPIC = 'mcp';

interface AnswerReport {
  questionId: string;
  status: QuestionStatus;
  answer: string | null;
  comment: string | null;
}

/** An outside agent cannot be woken, so it asks, and then comes back for the answer. */
@Injectable()
export class AgentQuestionsService implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly invalidations: Invalidations,
    private readonly sessions: SessionsService,
    private readonly questions: QuestionsService,
    private readonly answers: AnswersService,
  ) {}

  onModuleInit(): void {
    this.answers.handle(TOPIC, { apply: () => Promise.resolve() });
  }

  async ask(
    { question, options, waitSeconds }: { question: string; options?: string[]; waitSeconds: number },
    call: SessionCall,
  ): Promise<AnswerReport> {
    if (call.reach.kind === 'turn' && !call.reach.mayAsk) {
      throw new CountersignError('FORBIDDEN', 'No one can be asked here. Decide, and say what you assumed.');
    }
    const { owner, sessionId, runId, workPackageId } = call.scope;
    const { id } = await this.journal.withLock(owner, async (lock) => {
      requireOpen(await this.sessions.get(call.session.id));
      return this.questions.ask(lock, {
        ...{ sessionId, runId, workPackageId },
        topic: TOPIC,
        subject: '',
        turnId: call.reach.kind === 'turn' ? call.reach.turnId : null,
        text: question,
        options: [...new Set(options)],
        freeText: true,
      });
    });
    return this.read({ questionId: id, waitSeconds }, call);
  }

  async read(input: { questionId: string; waitSeconds: number }, call: SessionCall): Promise<AnswerReport> {
    const asked = await this.questions.find(input.questionId);
    if (asked?.topic !== TOPIC || asked.sessionId !== call.session.id) {
      throw new CountersignError(
        'NOT_FOUND',
        'No such question was asked here. Use the id that ask_operator gave.',
      );
    }
    const closed = async (): Promise<true | null> =>
      (await this.questions.get(asked.id)).status !== 'OPEN' || null;
    await waitAtMost(input.waitSeconds, call, (signal) =>
      this.invalidations.until({ kind: 'question', id: asked.id }, closed, signal),
    );
    const { status, answer, comment } = await this.questions.get(asked.id);
    return { questionId: asked.id, status, answer, comment };
  }
}
