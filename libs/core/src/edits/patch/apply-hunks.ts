import { CountersignError } from '../../errors';
import { listOf } from '../../text';
import { assertText } from '../binary';
import { BOM, type ByteText, toBytes, toByteText, withoutBom } from '../byte-text';
import { describeNearestLine } from '../nearest-line';
import type { Hunk } from './file-patch';

/** Applies one file's hunks. Context and untouched lines keep their bytes, whatever the patch has for them. */
export function applyHunks(bytes: Uint8Array, hunks: readonly Hunk[]): Uint8Array {
  if (hunks.length === 0) return bytes;
  assertText(bytes);
  const text = toByteText(bytes);
  const lines = withoutBom(text).match(/[^\n]*\n|[^\n]+/g) ?? [];
  const bareLines = lines.map(bare);
  const placed = hunks
    .map((hunk, index) => ({ hunk, number: index + 1, start: locate(bareLines, hunk, index + 1) }))
    .sort((a, b) => a.start - b.start);

  const pieces: ByteText[][] = [];
  let position = 0;
  let hasBom = text.startsWith(BOM);
  let lacksNewline = lines.at(-1)?.endsWith('\n') === false;
  for (const { hunk, number, start } of placed) {
    if (start < position) throw badHunk(number, 'overlaps another hunk. Merge the two.');
    pieces.push(lines.slice(position, start), rewrite(lines, start, hunk));
    position = start + oldSide(hunk).length;
    if (start === 0 && oldSide(hunk)[0]?.startsWith(BOM)) hasBom = false;
    if (start === 0 && hunk.lines.some((line) => line.kind !== '-' && line.text.startsWith(BOM)))
      hasBom = true;
    if (position === lines.length && (hunk.oldLacksNewline || hunk.newLacksNewline)) {
      lacksNewline = hunk.newLacksNewline;
    }
  }

  const ending = endingNear(lines, lines.length);
  const edited = [...pieces.flat(), ...lines.slice(position)]
    .map((line) => (line.endsWith('\n') ? line : line + ending))
    .join('');
  return toBytes((hasBom ? BOM : '') + withoutBom(lacksNewline ? edited.replace(/\r?\n$/, '') : edited));
}

function locate(lines: readonly ByteText[], hunk: Hunk, number: number): number {
  const wanted = oldSide(hunk).map(bare);
  const matchesAt = (start: number): boolean =>
    start >= 0 && start <= lines.length && wanted.every((line, offset) => lines[start + offset] === line);
  if (hunk.position !== null && matchesAt(hunk.position)) return hunk.position;
  if (wanted.length === 0) {
    if (lines.length === 0) return 0;
    throw badHunk(number, 'has no context to place it by. Add the lines around it.');
  }

  const matches = [...lines.keys()].filter(matchesAt);
  const [first] = matches;
  if (first === undefined) {
    const nearest = describeNearestLine(lines, wanted);
    throw badHunk(number, `does not match the file. ${nearest} Read the file again and redo the patch.`);
  }
  if (matches.length > 1) {
    const places = listOf(matches.map((start) => `line ${start + 1}`));
    throw badHunk(number, `matches at ${places}. Add more context.`);
  }
  return first;
}

/** A hunk that quotes the file's line endings exactly is trusted with those of the lines it adds. */
function rewrite(lines: readonly ByteText[], start: number, hunk: Hunk): ByteText[] {
  const old = oldSide(hunk);
  const quotesEndings =
    old.length > 0 &&
    old.every((text, offset) => withoutBom(lines[start + offset] ?? '') === `${withoutBom(text)}\n`);
  const literal = quotesEndings || lines.length === 0 || hunk.oldLacksNewline;
  const ending = endingNear(lines, start);

  let position = start;
  return hunk.lines.flatMap(({ kind, text }) => {
    if (kind === '+') return literal ? `${text}\n` : text.replace(/\r$/, '') + ending;
    const original = lines[position++] ?? '';
    return kind === ' ' ? original : [];
  });
}

function oldSide(hunk: Hunk): ByteText[] {
  return hunk.lines.filter(({ kind }) => kind !== '+').map(({ text }) => text);
}

function bare(line: ByteText): ByteText {
  return withoutBom(line).replace(/\r?\n?$/, '');
}

function endingNear(lines: readonly ByteText[], index: number): string {
  const ended = [lines[index], lines[index - 1], lines[index - 2]].find((line) => line?.endsWith('\n'));
  return ended?.endsWith('\r\n') ? '\r\n' : '\n';
}

function badHunk(number: number, fault: string): CountersignError {
  return new CountersignError('BAD_INPUT', `Hunk ${number} ${fault}`);
}
