import type { Shape } from './shape';
import type { Span } from './spans';

const HEADER = '-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----';
const OPENING_LINE = new RegExp(String.raw`${HEADER}(?:\\[rn]|[ \t"',+\\]){0,16}$`);
const BLOCK_FIELD = /^\W*(?:(?:Proc-Type|DEK-Info|Version|Comment):.*)?$/;
/** Base64 alone on its line, apart from a line number, indentation, quotes or a diff's sign. */
const WHOLE_LINE_BODY =
  /^((?: *\d{1,7}[\t:|])?[\s"'#>|-]{0,80})([A-Za-z0-9+/=]+)(?:\\[rn]|[\s"',+\\]){0,16}$/;
/** A full row of base64 after any prefix, such as a logger's. */
const ROW_OF_BODY = /[A-Za-z0-9+/=]{40}[A-Za-z0-9+/=]*/;

/** A key on one line, as in JSON or a `.env` file. */
export const INLINE_PRIVATE_KEY: Shape = {
  kind: 'Private key',
  candidate: new RegExp(String.raw`${HEADER}([A-Za-z0-9+/=\\ ]*)`, 'g'),
  measure: (value) => (/[A-Za-z0-9+/]{16}/.test(value) ? value.length : 0),
};

/**
 * Finds the bodies of private key blocks, row by row. A block ends at the first line that is not part of a
 * key, so a header that is only mentioned hides nothing. `insideKey` carries the state from text to text.
 */
export function scanKeyBlocks(text: string, insideKey: boolean): { spans: Span[]; insideKey: boolean } {
  const spans: Span[] = [];
  if (!insideKey && !text.includes('PRIVATE KEY')) return { spans, insideKey };
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    if (insideKey && BLOCK_FIELD.test(line)) continue;
    const body: Span | undefined = insideKey ? bodyOf(line, index) : undefined;
    if (body) spans.push(body);
    insideKey = body !== undefined || OPENING_LINE.test(line);
  }
  return { spans, insideKey };
}

function bodyOf(line: string, offset: number): Span | undefined {
  const [, margin = '', body] = WHOLE_LINE_BODY.exec(line) ?? [];
  if (body) return { start: offset + margin.length, end: offset + margin.length + body.length };
  const row = ROW_OF_BODY.exec(line);
  return row ? { start: offset + row.index, end: offset + row.index + row[0].length } : undefined;
}
