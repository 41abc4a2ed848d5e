import { CountersignError } from '@countersign/core';
import { type Client, oneLine, type Output, paint } from '../../kit';
import { Interrupted } from '../../kit/exit-codes';
import { AnswerQuestionDocument, type QuestionDetailFragment } from '../../questions/questions.generated';
import { evidence } from '../../sessions/evidence';
import { findSession } from '../../sessions/find';

type Question = QuestionDetailFragment;

/** The answers that the scripts can go on from, the best first. The Action Center offers all. */
const CHOICES = [
  { value: 'approve', label: 'Approve and land it' },
  { value: 'retry', label: 'Send it back to the Developer' },
  { value: 'accept', label: 'Accept it as it is' },
];
const REASON = 'Accepted in the demo.';

export interface Audience {
  client: Client;
  output: Output;
  /** No person is asked. */
  unattended: boolean;
  stopping: AbortSignal;
}

/** Returns once it is answered here, or `answeredElsewhere` is aborted. */
export async function putQuestion(
  audience: Audience,
  question: Question,
  answeredElsewhere: AbortSignal,
): Promise<void> {
  const { client, output } = audience;
  output.print('', [paint('yellow', 'A question waits for you: '), paint('bold', oneLine(question.text))]);
  if (question.kind === 'APPROVAL' && question.session)
    output.print(...evidence(await findSession(client, question.session.id)), '');
  else output.print(...(question.details?.split('\n') ?? []).map((line) => `  ${line}`));

  const answer = await choose(audience, question, answeredElsewhere);
  if (answer === null) return;
  const comment = question.needsComment.includes(answer) ? REASON : undefined;
  await client.request(AnswerQuestionDocument, { input: { questionId: question.id, answer, comment } });
}

async function choose(
  { output, unattended }: Audience,
  question: Question,
  signal: AbortSignal,
): Promise<string | null> {
  const options = CHOICES.filter(({ value }) => question.options.includes(value));
  const [best] = options;
  // Without a person, only the script's own path is taken: retrying after a real fault would never end.
  if (unattended && (!best || !(question.kind === 'APPROVAL' || question.options.includes('accept'))))
    throw new CountersignError(
      'UNAVAILABLE',
      'The demo cannot go on here. Check this machine with: countersign doctor',
    );
  if (!best) {
    output.print('Answer it in the Action Center.');
    return null;
  }
  if (unattended) {
    output.print(paint('dim', `The demo answers for you: ${best.label}.`));
    return best.value;
  }
  const { select } = await import('@clack/prompts');
  const message = 'Answer here, or in the Action Center';
  const answer = signal.aborted ? null : await select({ message, options, signal, output: process.stderr });
  if (typeof answer === 'string') return answer;
  if (signal.aborted) return null;
  throw new Interrupted('Stopped the demo.');
}
