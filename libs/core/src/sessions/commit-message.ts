import { truncate } from '../text';

export const SESSION_TRAILER = 'Countersign-Session';

const TITLE_LENGTH = 72;
const LONGEST_SUBJECT = 120;
const ENDS_IN_TRAILERS = /\n\n(?:[\w-]+: .+\n?)+$/;

export function shortId(id: string): string {
  return id.slice(0, 8);
}

export function firstLineOf(text: string): string {
  const [firstLine = ''] = text.trim().split(/\r?\n/, 1);
  return firstLine.trim();
}

export function titleOf(prompt: string): string {
  return truncate(firstLineOf(prompt), TITLE_LENGTH);
}

/** Only the prompt's first line goes into history, but all of that; the rest may be private. */
export function defaultCommitMessage(prompt: string, description: string | null): string {
  const line = firstLineOf(prompt);
  const opening = line.length > LONGEST_SUBJECT ? [titleOf(line), line] : [line];
  return [...opening, description?.trim()].filter(Boolean).join('\n\n');
}

export function withSessionTrailer(message: string, sessionId: string): string {
  const trailer = `${SESSION_TRAILER}: ${sessionId}`;
  const text = message.trim();
  if (text.split('\n').includes(trailer)) return `${text}\n`;
  // Git reads only the last paragraph as trailers, so ours joins any that are there.
  return `${text}${ENDS_IN_TRAILERS.test(text) ? '\n' : '\n\n'}${trailer}\n`;
}

export function withoutSessionTrailer(message: string, sessionId: string): string {
  const trailer = `${SESSION_TRAILER}: ${sessionId}`;
  return message
    .split('\n')
    .filter((line) => line !== trailer)
    .join('\n')
    .trim();
}
