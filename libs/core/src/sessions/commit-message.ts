import { truncate } from '../text';

export const SESSION_TRAILER = 'Countersign-Session';

const SUBJECT_LENGTH = 72;
const ENDS_IN_TRAILERS = /\n\n(?:[\w-]+: .+\n?)+$/;

export function shortId(id: string): string {
  return id.slice(0, 8);
}

export function titleOf(prompt: string): string {
  const [firstLine = ''] = prompt.trim().split(/\r?\n/, 1);
  return truncate(firstLine.trim(), SUBJECT_LENGTH);
}

/** Only the prompt's first line goes into history; the rest may be private. */
export function defaultCommitMessage(prompt: string, description: string | null): string {
  return [titleOf(prompt), description?.trim()].filter(Boolean).join('\n\n');
}

export function withSessionTrailer(message: string, sessionId: string): string {
  const trailer = `${SESSION_TRAILER}: ${sessionId}`;
  const text = message.trim();
  if (text.split('\n').includes(trailer)) return `${text}\n`;
  // Git reads only the last paragraph as trailers, so ours joins any that are there.
  return `${text}${ENDS_IN_TRAILERS.test(text) ? '\n' : '\n\n'}${trailer}\n`;
}
