import { diffArrays } from 'diff';
import { showInvisible } from '../../../ui/invisible';
import type { SyntaxToken } from '../../../ui/syntax/languages';
import type { DiffLine } from './diff-lines';

/** A stretch of a line with one syntax colour, which either is or is not part of what changed. */
export interface Segment extends SyntaxToken {
  readonly changed: boolean;
}

type Range = readonly [start: number, end: number];

const WORDS = /[\p{L}\p{N}_]+|\s+|./gsu;
const MAX_COMPARED_LENGTH = 1000;
/** Below this share of common text the line was rewritten, and word highlights would be noise. */
const MIN_SIMILARITY = 0.4;

export function toSegments(line: DiffLine, tokens: readonly SyntaxToken[] | undefined): Segment[] {
  const ranges = changedRanges(line);
  const segments: Segment[] = [];
  let offset = 0;
  for (const { text, colour } of tokens ?? [{ text: line.text, colour: null }]) {
    const end = offset + text.length;
    for (const cut of [...ranges.flat().filter((edge) => edge > offset && edge < end), end]) {
      const changed = ranges.some(([from, to]) => from <= offset && offset < to);
      segments.push({ text: visible(line.text.slice(offset, cut), changed), colour, changed });
      offset = cut;
    }
  }
  return segments;
}

/** A CR shows only where it is what changed. */
function visible(text: string, changed: boolean): string {
  return showInvisible(text).replaceAll('\r', changed ? '␍' : '');
}

function changedRanges(line: DiffLine): Range[] {
  const other = line.counterpart;
  const longest = Math.max(line.text.length, other?.text.length ?? 0);
  if (!other || longest > MAX_COMPARED_LENGTH) return [];

  // Both lines of a pair compare in the same direction, so their highlights agree.
  const isOld = line.kind === 'removed';
  const [before, after] = isOld ? [line, other] : [other, line];
  const parts = diffArrays(before.text.match(WORDS) ?? [], after.text.match(WORDS) ?? []);
  const ranges: Range[] = [];
  let offset = 0;
  let common = 0;
  for (const part of parts.filter((each) => !(isOld ? each.added : each.removed))) {
    const { length } = part.value.join('');
    if (part.added || part.removed) ranges.push([offset, offset + length]);
    else common += length;
    offset += length;
  }
  return 2 * common >= MIN_SIMILARITY * (before.text.length + after.text.length) ? ranges : [];
}
