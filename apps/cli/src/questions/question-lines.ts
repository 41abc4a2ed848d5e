import { type Line, oneLine, paint, shellWord, words } from '../kit';
import type { QuestionDetailFragment } from './questions.generated';

const SHORT_ID_LENGTH = 8;

export function questionLines(question: QuestionDetailFragment): Line[] {
  const id = question.id.slice(0, SHORT_ID_LENGTH);
  const about = question.session ? paint('dim', ` (session ${question.session.shortId})`) : '';
  return [
    [paint('cyan', id), ` ${oneLine(question.text)}`, about],
    ...(question.details?.split('\n') ?? []).map((line) => `  ${line}`),
    paint('dim', `  ${question.status === 'OPEN' ? howToAnswer(id, question) : howItClosed(question)}`),
  ];
}

function howToAnswer(id: string, { options, freeText }: QuestionDetailFragment): string {
  const answers = [...options.map(shellWord), ...(freeText ? ['any text'] : [])];
  return `Answer ${answers.join(' or ')} with: countersign question answer ${id} ANSWER`;
}

function howItClosed({ status, answer, answeredBy }: QuestionDetailFragment): string {
  return answer === null ? words(status) : `${answeredBy ?? 'Someone'} answered: ${oneLine(answer)}`;
}
