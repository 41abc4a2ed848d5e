import { bullets } from '../text/prompt-parts';

/** One part fits the result of one tool call. */
const PART_LENGTH = 28_000;
const MOST_FILES_LISTED = 300;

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

export function changedFilesList(
  files: readonly { path: string; additions: number; deletions: number }[],
): string {
  const lines = files.map(({ path, additions, deletions }) => `${path} (+${additions} -${deletions})`);
  const more = lines.length - MOST_FILES_LISTED;
  return bullets([...lines.slice(0, MOST_FILES_LISTED), ...(more > 0 ? [`and ${more} more`] : [])]);
}
