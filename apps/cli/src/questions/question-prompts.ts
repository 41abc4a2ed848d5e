import { messageOf } from '@countersign/core';
import { type Client, type Output, render } from '../kit';
import { questionLines } from './question-lines';
import { AnswerQuestionDocument, type QuestionDetailFragment } from './questions.generated';

type Question = QuestionDetailFragment;

/**
 * Puts questions to the person who follows some work, one at a time. An answer from elsewhere ends the prompt.
 * Without a terminal, each question is printed with the command that answers it.
 */
export class QuestionPrompts {
  private readonly offered = new Set<string>();
  private present: { id: string; over: AbortController } | null = null;

  constructor(
    private readonly client: Client,
    private readonly output: Output,
  ) {}

  /** Given the questions as they are now, it first drops a prompt whose question has closed. */
  isAsking(questions: readonly Question[]): boolean {
    if (!questions.some(({ id, status }) => id === this.present?.id && status === 'OPEN')) this.close();
    return this.present !== null;
  }

  offer(questions: readonly Question[]): void {
    for (const question of questions) {
      if (this.present || question.status !== 'OPEN' || this.offered.has(question.id)) continue;
      this.offered.add(question.id);
      this.output.tell('', ...questionLines(question));
      if (!this.output.interactive) continue;
      this.present = { id: question.id, over: new AbortController() };
      this.answer(question, this.present.over.signal).catch((error: unknown) =>
        this.output.warn(messageOf(error)),
      );
    }
  }

  close(): void {
    this.present?.over.abort();
    this.present = null;
  }

  private async answer(question: Question, signal: AbortSignal): Promise<void> {
    const given = await prompt(question, signal);
    if (given)
      await this.client.request(AnswerQuestionDocument, { input: { questionId: question.id, ...given } });
    // A prompt takes Ctrl-C as a key, so it is passed on to whatever waits.
    else if (!signal.aborted) process.kill(process.pid, 'SIGINT');
  }
}

async function prompt(
  { options, freeText, needsComment }: Question,
  signal: AbortSignal,
): Promise<{ answer: string; comment?: string } | null> {
  const { select, text } = await import('@clack/prompts');
  const common = { signal, output: process.stderr };
  const validate = (typed?: string): string | undefined =>
    typed?.trim() ? undefined : 'Type something first.';
  const choices = options.map((value) => ({ value, label: render(value, false) }));
  const answer = freeText
    ? await text({ ...common, message: 'Your answer', validate })
    : await select({ ...common, message: 'Your answer', options: choices });
  if (typeof answer !== 'string') return null;
  const isNeeded = needsComment.includes(answer);
  if (!isNeeded && answer !== 'reject') return { answer };
  const comment = await text(
    isNeeded ? { ...common, message: 'Why?', validate } : { ...common, message: 'Feedback (Enter for none)' },
  );
  return typeof comment === 'symbol' ? null : { answer, comment };
}
