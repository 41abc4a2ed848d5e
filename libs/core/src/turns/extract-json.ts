import { jsonrepair } from 'jsonrepair';
import { fold } from '../config/user-file/schema-shape';
import { messageOf } from '../errors';
import { isRecord } from '../text/map-strings';
import { truncate } from '../text/wording';

/** `problem` is worded for the model that is asked to try again. */
export type ExtractedJson = { ok: true; value: unknown } | { ok: false; problem: string };

interface Candidate {
  text: string;
  fenced: boolean;
  /** How many of the wanted keys it has. */
  fit: number;
}

/** An object that opens with a key, or a list of objects or strings. Not `{x}` or `[1]` in prose. */
const OPENING = /\{\s*(?:["'}]|\/[/*]|\w+\s*:|$)|\[\s*(?:[{"]|$)|^[ \t]*\[\s*\]/gm;
const KEY = /[{,]\s*["']?([\w-]{1,40})["']?\s*:/g;
const MOST_STRAYS = 20;
const OPEN_FENCE = /(?:```|~~~)\w*\s*$/;
const THINKING_START = /^\s*<(think|thinking|reasoning)>/i;
const THINKING_END = /^(?:(?!\{\s*")[^])*?<\/(?:think|thinking|reasoning)>/i;
const CUT_OFF = 'The reply was cut off before its JSON ended. Send all of it again, shorter if need be.';

/**
 * Finds the value in a reply that has the most of the wanted `keys`, wherever it stands. Slips such as a trailing
 * comma are forgiven; a missing end never is.
 */
export function extractJson(reply: string, keys: readonly string[]): ExtractedJson {
  const answer = withoutThinking(reply);
  if (answer === null) return { ok: false, problem: 'The reply ended while thinking. Send the JSON itself.' };
  const wanted = new Set(keys.map(fold));
  const candidates = findCandidates(answer, wanted);
  if (candidates === null) return { ok: false, problem: CUT_OFF };
  // Prose may quote a small example of the same shape, so a fence counts next and then size. Of equals, the later wins.
  const best = candidates
    .toSorted((a, b) => a.fit - b.fit || Number(a.fenced) - Number(b.fenced) || a.text.length - b.text.length)
    .at(-1);
  if (!best) {
    const problem = answer.trim() === '' ? 'The reply is empty.' : 'The reply holds no JSON object.';
    return { ok: false, problem: `${problem} Send the JSON itself.` };
  }
  const parsed = parse(best.text);
  return parsed.ok ? { ok: true, value: unwrapped(parsed.value, wanted) } : parsed;
}

/** A value may come as the only item of a list, or under a key of the model's own. */
function unwrapped(value: unknown, wanted: ReadonlySet<string>): unknown {
  const fits = (one: unknown): boolean =>
    isRecord(one) && Object.keys(one).some((key) => wanted.has(fold(key)));
  if (fits(value) || typeof value !== 'object' || value === null) return value;
  const inner: unknown[] = Object.values(value).filter(fits);
  return inner.length === 1 ? inner[0] : value;
}

/** Null when the thinking never ends. */
export function withoutThinking(reply: string): string | null {
  const tag = THINKING_START.exec(reply)?.[1];
  // Some servers put the opening tag in the prompt, so that only the closing one arrives.
  if (tag === undefined) return reply.includes('</') ? reply.replace(THINKING_END, '') : reply;
  const end = new RegExp(`</${tag}>`, 'i').exec(reply);
  return end && reply.slice(end.index + end[0].length);
}

/** Null when the answer never ends: what is complete inside it, or before it, is not the answer. */
function findCandidates(text: string, wanted: ReadonlySet<string>): Candidate[] | null {
  const candidates: Candidate[] = [];
  const opening = new RegExp(OPENING);
  let unclosed = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfValue(text, match.index);
    const fenced = OPEN_FENCE.test(text.slice(Math.max(0, match.index - 40), match.index));
    if (end !== null) {
      const value = text.slice(match.index, end);
      candidates.push({ text: value, fenced, fit: fitOf(value, wanted) });
      opening.lastIndex = end;
    } else if (!isStray(text, match.index, wanted) || ++unclosed > MOST_STRAYS) {
      return !fenced && candidates.some((one) => one.fenced && one.fit > 0) ? candidates : null;
    }
  }
  return unclosed > 0 && candidates.every(({ fit }) => fit === 0) ? null : candidates;
}

/** By its text, so that an answer with a slip in it is not passed over for a sound example. */
function fitOf(text: string, wanted: ReadonlySet<string>): number {
  const keys = [...text.matchAll(KEY)].map(([, key = '']) => fold(key));
  return new Set(keys.filter((key) => wanted.has(key))).size;
}

/** A piece of code that prose quotes: its quote ends before any key of the answer, and not within a string. */
function isStray(text: string, start: number, wanted: ReadonlySet<string>): boolean {
  const end = text.indexOf('`', start);
  return (
    end !== -1 &&
    fitOf(text.slice(start, end), wanted) === 0 &&
    !/^\{\s*"\w+":\s*"[^"]*$/.test(text.slice(start, end))
  );
}

function endOfValue(text: string, start: number): number | null {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text.charAt(index);
    if (inString && character === '\\') index++;
    else if (character === '"') inString = !inString;
    else if (!inString && '{['.includes(character)) depth++;
    else if (!inString && '}]'.includes(character) && --depth === 0) return index + 1;
  }
  return null;
}

function parse(text: string): ExtractedJson {
  try {
    return { ok: true, value: JSON.parse(text) };
  } catch (error) {
    const problem = `The reply's JSON is not valid: ${truncate(messageOf(error), 200)}.`;
    return parseRepaired(text) ?? { ok: false, problem };
  }
}

function parseRepaired(text: string): ExtractedJson | null {
  // The repair would drop an ellipsis that stands for items left out.
  if (/[[{,]\s*(?:\.\.\.|…)/.test(text.replace(/"(?:[^"\\]|\\.)*"/g, '""'))) return null;
  try {
    return { ok: true, value: JSON.parse(jsonrepair(text)) };
  } catch {
    return null;
  }
}
