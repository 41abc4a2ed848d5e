import { excerpt } from '../runs/check-feedback';
import { sections } from '../runs/prompts';

const EARLIER_PROMPT_LENGTH = 40_000;

export const FOLLOW_UP_INSTRUCTIONS = `You work on a change in a checkout of a code repository, for a person who reviews it. \
The work so far is in its files. Edit them, and do not commit. When you reply, Countersign runs the project's checks itself. \
Never weaken a test or a check to make it pass. Reply with a short account of what you changed.`;

export interface EarlierTurn {
  prompt: string;
  reply: string | null;
  failure: { message: string } | null;
  /** What it was sent and did not read. */
  steering: readonly string[];
}

export interface ReviewComment {
  path: string;
  line: number;
  lineText: string;
  onRemovedLine: boolean;
  outdated: boolean;
  body: string;
}

/** A person's message, after whatever the agent would otherwise not know. */
export function followUpPrompt(goal: string, last: EarlierTurn | null, message: string): string {
  if (!last) return sections({ 'The goal of this change': goal, 'What to do now': message });
  // A person who stops an agent also takes back what it had yet to read.
  const wasStopped = last.reply === null && !last.failure;
  const request = [...(wasStopped ? [] : last.steering), message].filter(Boolean).join('\n\n');
  if (last.reply !== null) return request;
  // A plain command is reminded only of the turns in which it replied.
  const ending = last.failure ? `It failed: ${last.failure.message}` : 'The person stopped it.';
  return sections({
    'Your last turn did not finish': `${ending}\n\nIts work is still in place. Its prompt was:\n\n${quote(excerpt(last.prompt, EARLIER_PROMPT_LENGTH))}`,
    'What to do now': request,
  });
}

export function reviewPrompt(reason: string | null, comments: readonly ReviewComment[]): string {
  return sections({
    'The reviewer requests changes': reviewText(reason, comments) || 'They gave no reason. Ask them for one.',
  });
}

/** Empty when the reviewer said nothing. */
export function reviewText(reason: string | null, comments: readonly ReviewComment[]): string {
  if (comments.length === 0) return reason ?? '';
  return [
    reason ?? 'Address each comment.',
    "The comments, with paths from the repository's root:",
    ...comments.map(describeComment),
  ].join('\n\n');
}

export function conflictPrompt(
  targetBranch: string,
  conflicts: readonly { path: string; hasMarkers: boolean }[],
): string {
  const files = conflicts.map(({ path, hasMarkers }) =>
    hasMarkers ? `- ${path}` : `- ${path} (no markers: it is binary, or one side deleted or renamed it)`,
  );
  return sections({
    'Resolve the conflict': `The branch ${targetBranch} was merged into your work, and these files conflict:

${files.join('\n')}

Between the markers, "session" is your side and "target" is ${targetBranch}. \
Edit the files so that they keep the intent of both, and remove the markers.`,
  });
}

function describeComment({ path, line, lineText, onRemovedLine, outdated, body }: ReviewComment): string {
  const state = outdated
    ? ' (this line has changed since)'
    : onRemovedLine
      ? ' (a line that was removed)'
      : '';
  return `## ${path}:${line}${state}\n\n${quote(lineText)}\n\n${body}`;
}

function quote(text: string): string {
  return text.replace(/^/gm, '> ');
}

export function blockersPrompt(blockers: readonly { message: string }[]): string {
  return `The change cannot land yet. Mend this:\n\n${blockers.map(({ message }) => `- ${message}`).join('\n')}`;
}
