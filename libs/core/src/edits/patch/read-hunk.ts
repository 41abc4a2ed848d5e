import { CountersignError } from '../../errors';
import { type ByteText, toUnicode } from '../byte-text';
import type { Hunk, HunkLine } from './file-patch';

const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const MAIL_SIGNATURE = '-- ';

export function startsPathPair(lines: readonly ByteText[], index: number): boolean {
  return ['--- ', '+++ ', '@@'].every((start, offset) => lines[index + offset]?.startsWith(start));
}

/** Reads the hunk whose header is at `start`. Its lines end it, not its counts, which models get wrong. */
export function readHunk(lines: readonly ByteText[], start: number): { hunk: Hunk; next: number } {
  const [, firstLine, oldCount = '1', newCount = '1'] = HUNK_HEADER.exec(lines[start] ?? '') ?? [];
  const hunk: Hunk = { position: null, lines: [], oldLacksNewline: false, newLacksNewline: false };
  const countsAgree = (): boolean =>
    firstLine !== undefined &&
    hunk.lines.filter(({ kind }) => kind !== '+').length === Number(oldCount) &&
    hunk.lines.filter(({ kind }) => kind !== '-').length === Number(newCount);

  let next = start + 1;
  let trailingBlanks = 0;
  for (; !endsHunk(lines, next); next++) {
    const line = lines[next] ?? '';
    if (line === MAIL_SIGNATURE && /^\d/.test(lines[next + 1] ?? '') && countsAgree()) break;
    // Editors and models strip the space from an empty line of context.
    const kind = line[0] ?? ' ';
    if (kind === '\\') {
      markMissingNewline(hunk);
    } else if (isKind(kind)) {
      hunk.lines.push({ kind, text: line.slice(1) });
      trailingBlanks = line === '' ? trailingBlanks + 1 : 0;
    } else {
      assertNoEditFollows(lines, next);
      break;
    }
  }
  for (; trailingBlanks > 0 && !countsAgree(); trailingBlanks--) hunk.lines.pop();

  if (hunk.lines.every(({ kind }) => kind === ' ')) {
    throw new CountersignError(
      'BAD_INPUT',
      `The hunk at line ${start + 1} of the patch adds and removes nothing. Start changed lines with "+" or "-".`,
    );
  }
  // A hunk without old lines names the line before it.
  if (countsAgree()) hunk.position = Number(firstLine) - (oldCount === '0' ? 0 : 1);
  return { hunk, next };
}

function endsHunk(lines: readonly ByteText[], index: number): boolean {
  const line = lines[index];
  return line === undefined || /^(@@|diff |```|~~~)/.test(line) || startsPathPair(lines, index);
}

function isKind(character: string): character is HunkLine['kind'] {
  return character === ' ' || character === '-' || character === '+';
}

function markMissingNewline(hunk: Hunk): void {
  const kind = hunk.lines.at(-1)?.kind;
  if (kind !== '+') hunk.oldLacksNewline = true;
  if (kind !== '-') hunk.newLacksNewline = true;
}

/** Prose may follow a hunk. Taking a damaged line for prose would apply half of the hunk in silence. */
function assertNoEditFollows(lines: readonly ByteText[], stray: number): void {
  for (let index = stray + 1; !endsHunk(lines, index); index++) {
    if (/^[-+]/.test(lines[index] ?? '')) {
      throw new CountersignError(
        'BAD_INPUT',
        `Line ${stray + 1} of the patch, ${JSON.stringify(toUnicode(lines[stray] ?? ''))}, is inside a hunk. ` +
          'Start it with a space, "+" or "-".',
      );
    }
  }
}
