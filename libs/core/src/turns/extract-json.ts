import { jsonrepair } from 'jsonrepair';
import { messageOf } from '../errors';
import { truncate } from '../text/wording';

/** `problem` is worded for the model that is asked to try again. */
export type ExtractedJson = { ok: true; value: unknown } | { ok: false; problem: string };

interface Candidate {
  text: string;
  fenced: boolean;
}

/** An object that opens with a key, or a list of objects or strings. Not `{x}` or `[1]` in prose. */
const OPENING = /\{\s*(?:["'}]|\/[/*]|\w+\s*:|$)|\[\s*(?:[{"]|$)|^[ \t]*\[\s*\]/gm;
const OPEN_FENCE = /(?:```|~~~)\w*\s*$/;
const THINKING_START = /^\s*<(think|thinking|reasoning)>/i;
const THINKING_END = /^(?:(?!\{\s*")[^])*?<\/(?:think|thinking|reasoning)>/i;
const CUT_OFF = 'The reply was cut off before its JSON ended. Send all of it again, shorter if need be.';

/** Finds the JSON in a reply. Slips such as a trailing comma are forgiven; a missing end never is. */
export function extractJson(reply: string): ExtractedJson {
  const answer = withoutThinking(reply);
  if (answer === null) return { ok: false, problem: 'The reply ended while thinking. Send the JSON itself.' };
  const candidates = findCandidates(answer);
  if (candidates === null) return { ok: false, problem: CUT_OFF };
  // Prose may quote a small example, so a fence counts first and then size. Of equals, the later wins.
  const best = candidates
    .toSorted((a, b) => Number(a.fenced) - Number(b.fenced) || a.text.length - b.text.length)
    .at(-1);
  if (best) return parse(best.text);
  const problem = answer.trim() === '' ? 'The reply is empty.' : 'The reply holds no JSON object.';
  return { ok: false, problem: `${problem} Send the JSON itself.` };
}

/** Null when the thinking never ends. */
export function withoutThinking(reply: string): string | null {
  const tag = THINKING_START.exec(reply)?.[1];
  // Some servers put the opening tag in the prompt, so that only the closing one arrives.
  if (tag === undefined) return reply.includes('</') ? reply.replace(THINKING_END, '') : reply;
  const end = new RegExp(`</${tag}>`, 'i').exec(reply);
  return end && reply.slice(end.index + end[0].length);
}

/** Null when one never ends: what is complete inside it, or before it, is not the answer. */
function findCandidates(text: string): Candidate[] | null {
  const candidates: Candidate[] = [];
  const opening = new RegExp(OPENING);
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfValue(text, match.index);
    const fenced = OPEN_FENCE.test(text.slice(Math.max(0, match.index - 40), match.index));
    if (end === null) return !fenced && candidates.some((one) => one.fenced) ? candidates : null;
    candidates.push({ text: text.slice(match.index, end), fenced });
    opening.lastIndex = end;
  }
  return candidates;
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
