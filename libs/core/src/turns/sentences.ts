import { z } from 'zod';
import { isRecord } from '../text/map-strings';

const NOTHING =
  /^(?:none|nothing|nil|null|no|n\/a|not applicable|no (?:\w+ ){0,2}(?:matters?|findings?|questions?|issues?|concerns?|decisions?|items?))?(?: (?:is |are |was |were )?(?:needed|required|found|identified|so far|here|at this time|to (?:report|decide|add)))?$/;

/** Whether the whole text says that there is nothing to say. "None of the tests pass" does not. */
export function meansNothing(text: string): boolean {
  return NOTHING.test(
    text
      .toLowerCase()
      .replace(/[*_`"'()[\].!–—-]/g, '')
      .trim(),
  );
}

/** A list as models write one: also one item alone, null, "None", or items that are objects. */
export const sentencesField = z
  .unknown()
  .optional()
  .transform((value) => [...new Set(listed(value).map(sentenceOf))].filter((text) => !meansNothing(text)));

export function listed(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null || value === false ? [] : [value];
}

/** Every value of an object is kept, since no one knows which of them a model meant as the text. */
export function sentenceOf(item: unknown): string {
  if (typeof item === 'string') return item.trim();
  if (Array.isArray(item)) return item.map(sentenceOf).join(', ');
  if (!isRecord(item)) return item === undefined || item === null ? '' : JSON.stringify(item);
  const entries = Object.entries(item)
    .map(([key, value]) => ({ key, text: sentenceOf(value) }))
    .filter(({ text }) => text !== '');
  const main = entries.toSorted((a, b) => b.text.length - a.text.length)[0];
  const details = entries.filter((entry) => entry !== main).map(({ key, text }) => `${key}: ${text}`);
  return `${main?.text ?? ''}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}
