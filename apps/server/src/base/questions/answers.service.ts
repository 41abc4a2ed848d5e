import { CountersignError, titleOf, type QuestionTopic } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { requireText } from '../../platform/input';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import type { QuestionEntity } from './question.entity';
import type { AnswerQuestionInput } from './question.model';
import { ownerOf, QuestionsService } from './questions.service';

export interface AnswerHandler {
  /** Other words, in lower case, that count as one of the options. */
  synonyms?: ReadonlyMap<string, string>;
  /** Runs first, outside any transaction: the last chance to find that the subject changed, and withdraw. */
  refresh?(question: QuestionEntity): Promise<void>;
  /** Runs in the answer's transaction. Throwing refuses the answer. */
  apply(answered: Locked<QuestionEntity>): Promise<void>;
}

/** The one way in for an answer, wherever it was given. The first valid one wins. */
@Injectable()
export class AnswersService {
  private readonly handlers = new Map<QuestionTopic, AnswerHandler>();

  constructor(
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly questions: QuestionsService,
  ) {}

  /** Call it in `onModuleInit`. */
  handle(topic: QuestionTopic, handler: AnswerHandler): void {
    this.handlers.set(topic, handler);
  }

  async answer(input: AnswerQuestionInput): Promise<QuestionEntity> {
    const asked = requireWaiting(await this.questions.get(input.questionId));
    const handler = this.handlers.get(asked.topic);
    if (!handler) throw new Error(`Nothing handles answers on the topic ${asked.topic}.`);
    const comment = this.redaction.optionalText(input.comment);
    const given = handler.synonyms?.get(input.answer.trim().toLowerCase()) ?? input.answer;
    const answer = validAnswer(asked, this.redaction.text(given), comment);

    // The job that expires it may be late.
    if (asked.expiresAt && asked.expiresAt <= new Date()) await this.questions.expire(asked);
    await handler.refresh?.(asked);
    return this.journal.withLock(ownerOf(asked), async (lock) => {
      const question = lock.guard(requireWaiting(await this.questions.get(asked.id)));
      await this.questions.markAnswered(question, answer, comment);
      await handler.apply(question);
      return question;
    });
  }
}

function requireWaiting(question: QuestionEntity): QuestionEntity {
  const next = 'See what waits now with `countersign question list`.';
  if (question.status === 'OPEN') return question;
  if (question.status === 'ANSWERED') {
    const message = `${question.answeredBy ?? 'Someone'} has already answered “${titleOf(question.answer ?? '')}”. ${next}`;
    throw new CountersignError('CONFLICT', message);
  }
  const why =
    question.status === 'EXPIRED' ? 'has expired.' : `was withdrawn. ${question.withdrawnBecause ?? ''}`;
  throw new CountersignError('STALE', `The question ${why} ${next}`);
}

function validAnswer(
  { options, freeText, needsComment }: QuestionEntity,
  given: string,
  comment: string | null,
): string {
  const typed = given.trim();
  const option = options.find((one) => one.toLowerCase() === typed.toLowerCase());
  if (option === undefined) {
    if (freeText) return requireText(typed, 'answer', 'Write what you want to say.');
    throw new CountersignError(
      'BAD_INPUT',
      `“${titleOf(typed)}” is not an option. Answer with one of: ${options.join(', ')}.`,
    );
  }
  if (comment === null && needsComment.includes(option)) {
    throw new CountersignError(
      'BAD_INPUT',
      `Here, “${option}” needs a reason for the record. Give one as the comment.`,
    );
  }
  return option;
}
