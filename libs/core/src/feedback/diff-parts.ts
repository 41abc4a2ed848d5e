import { bullets, fenced } from '../text/prompt-parts';

/** One part fits the result of one tool call. */
const PART_LENGTH = 28_000;
const MOST_FILES_LISTED = 300;
/** About 100,000 tokens with the quoted parts, which today's coding agents can hold. */
const PARTS_IN_PORTION = 12;

/** How many parts stand in QA's prompt. */
export const DIFF_PARTS_QUOTED = 2;

/** Stands among the unread parts for what no part holds, because a file is too long for a diff. */
export const UNREADABLE_PART = 0;

/** Cuts between lines where it can. Joined, the parts are the text. */
export function diffParts(text: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length;) {
    const limit = start + PART_LENGTH;
    const afterLine = text.lastIndexOf('\n', limit - 1) + 1;
    const withinLine = /[\uD800-\uDBFF]/.test(text.charAt(limit - 1)) ? limit - 1 : limit;
    const end = limit < text.length && afterLine > start + PART_LENGTH / 2 ? afterLine : withinLine;
    parts.push(text.slice(start, end));
    start = end;
  }
  return parts;
}

/** What follows the quoted parts, in pieces that each fit one prompt. */
export function diffPortions(parts: readonly string[]): string[] {
  const portions: string[] = [];
  for (let start = DIFF_PARTS_QUOTED; start < parts.length; start += PARTS_IN_PORTION)
    portions.push(parts.slice(start, start + PARTS_IN_PORTION).join(''));
  return portions;
}

export function notesPrompt(portions: readonly string[], index: number): string {
  return `
## The diff, continued: portion ${index + 1} of ${portions.length}
${fenced(portions[index] ?? '')}

## Give no verdict yet
The diff is too long for one prompt. Reply with notes on this portion, in plain text: what it changes, how it bears on each criterion, and every fault in it. When you judge, you will have these notes and not this portion.
`;
}

export function lastPortionPrompt(portions: readonly string[], notes: readonly string[]): string {
  return [
    ...notes.map((text, index) => `\n## Your notes on portion ${index + 1} of the diff\n${fenced(text)}\n`),
    ...portions.slice(-1).map((text) => `\n## The diff, continued to its end\n${fenced(text)}\n`),
  ].join('');
}

export function changedFilesList(
  files: readonly { path: string; additions: number; deletions: number }[],
): string {
  const lines = files.map(({ path, additions, deletions }) => `${path} (+${additions} -${deletions})`);
  const more = lines.length - MOST_FILES_LISTED;
  return bullets([...lines.slice(0, MOST_FILES_LISTED), ...(more > 0 ? [`and ${more} more`] : [])]);
}
