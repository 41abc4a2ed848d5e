/** One place where the two sides disagree. */
export interface Region {
  /** Of its first marker, from 1. */
  line: number;
  start: number;
  end: number;
  before: string;
  session: string;
  target: string;
  after: string;
}

const REGION = /^<{7,} session(?::.*)?\r?\n([^]*?)^={7,}\r?\n([^]*?)^>{7,} target(?::.*)?\r?(?:\n|$)/gm;
const CONTEXT_LINES = 3;
const DIVIDER = /^={7}\r?$/m;

/** None, when a side has a line that looks like the divider: only a person can then tell where it ends. */
export function regionsOf(text: string): Region[] {
  const found = [...text.matchAll(REGION)];
  if (found.some(({ 2: target = '' }) => DIVIDER.test(target))) return [];
  let [line, passed] = [1, 0];
  return found.map(({ 0: whole, 1: session = '', 2: target = '', index: start }, index) => {
    const end = start + whole.length;
    const above = linesOf(text.slice(passed, start));
    const below = linesOf(text.slice(end, found[index + 1]?.index));
    const region = {
      line: line + above.length,
      start,
      end,
      before: above.slice(-CONTEXT_LINES).join(''),
      session,
      target,
      after: below.slice(0, CONTEXT_LINES).join(''),
    };
    [line, passed] = [region.line + linesOf(whole).length, end];
    return region;
  });
}

export function settle(text: string, { start, end }: Region, result: string): string {
  return text.slice(0, start) + result + text.slice(end);
}

/** A text area gives LF for every line end, which would change each line of a CRLF file. */
export function withLineEndsOf(original: string, edited: string): string {
  return original.includes('\r\n') && !/(?<!\r)\n/.test(original) ? edited.replace(/\r?\n/g, '\r\n') : edited;
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
