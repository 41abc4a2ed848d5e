import { CountersignError } from '../errors';
import { listOf } from '../text';
import { assertText } from './binary';
import { BOM, type ByteText, fromUnicode, toBytes, toByteText, withoutBom } from './byte-text';
import { describeNearestLine } from './nearest-line';

export interface Replacement {
  search: string;
  replace: string;
  replaceAll: boolean;
}

interface Range {
  start: number;
  end: number;
}

const LISTED_MATCHES = 10;

/**
 * Replaces text and leaves every other byte alone. Line breaks match either ending and are written as the
 * file has them, unless the search spells out a carriage return that the file holds.
 */
export function replaceText(bytes: Uint8Array, { search, replace, replaceAll }: Replacement): Uint8Array {
  assertText(bytes);
  const whole = toByteText(bytes);
  const text = withoutBom(whole);
  const hasBom = text !== whole;
  const wanted = (hasBom && withoutBom(fromUnicode(search))) || fromUnicode(search);
  const replacement = hasBom ? withoutBom(fromUnicode(replace)) : fromUnicode(replace);

  const literal = wanted.includes('\r') && text.includes(wanted);
  const matches = literal ? findAll(text, wanted) : findWithAnyEnding(text, wanted);
  if (matches.length === 0) throw noMatch(text, wanted);
  if (matches.length > 1 && !replaceAll) throw severalMatches(text, matches);

  const adapts = !literal && replacement.includes('\n');
  let edited = hasBom ? BOM : '';
  let position = 0;
  for (const { start, end } of matches) {
    if (start < position) continue;
    edited += text.slice(position, start);
    edited += adapts ? withEnding(replacement, endingAt(text, start)) : replacement;
    position = end;
  }
  return toBytes(edited + text.slice(position));
}

/** Adds text at the end, with the line ending that the file uses there. */
export function appendText(bytes: Uint8Array, addition: string): Uint8Array {
  assertText(bytes);
  const text = toByteText(bytes);
  const added = text === '' ? fromUnicode(addition) : withoutBom(fromUnicode(addition));
  return toBytes(text + (endingAt(text, text.length) === '\r\n' ? withEnding(added, '\r\n') : added));
}

/** Overlapping matches count: `aa` is ambiguous in `aaa`. */
function findAll(text: ByteText, wanted: ByteText): Range[] {
  const matches: Range[] = [];
  for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + 1)) {
    matches.push({ start, end: start + wanted.length });
  }
  return matches;
}

function findWithAnyEnding(text: ByteText, wanted: ByteText): Range[] {
  const removed = findAll(text, '\r\n').map(({ start }, earlier) => start - earlier);
  const restoreOffsets = (): ((offset: number) => number) => {
    let passed = 0;
    return (offset) => {
      while ((removed[passed] ?? Infinity) < offset) passed++;
      return offset + passed;
    };
  };
  const [restoreStart, restoreEnd] = [restoreOffsets(), restoreOffsets()];
  return findAll(withEnding(text, '\n'), withEnding(wanted, '\n')).map(({ start, end }) => ({
    start: restoreStart(start),
    end: restoreEnd(end),
  }));
}

function endingAt(text: ByteText, offset: number): string {
  const next = text.indexOf('\n', offset);
  const lineBreak = next >= 0 ? next : text.lastIndexOf('\n');
  return text[lineBreak - 1] === '\r' ? '\r\n' : '\n';
}

function withEnding(text: ByteText, ending: string): ByteText {
  return text.replace(/\r?\n/g, ending);
}

function noMatch(text: ByteText, wanted: ByteText): CountersignError {
  const nearest = describeNearestLine(text.split(/\r?\n/), wanted.split(/\r?\n/));
  return new CountersignError(
    'BAD_INPUT',
    `The search text was not found. ${nearest} Read the file again and copy the text exactly.`,
  );
}

function severalMatches(text: ByteText, matches: readonly Range[]): CountersignError {
  const lines = matches
    .slice(0, LISTED_MATCHES)
    .map(({ start }) => `line ${text.slice(0, start).split('\n').length}`);
  return new CountersignError(
    'BAD_INPUT',
    `The search text matches ${matches.length} times, ${matches.length > lines.length ? 'first ' : ''}at ` +
      `${listOf([...new Set(lines)])}. Include more of the text around it, or set replaceAll.`,
  );
}
