import type { Span } from './spans';

const OPENING_LENGTH = 4;
const OPENINGS = 2 ** 16;

/** Looks for many strings at once, in a time that hardly depends on how many. Each has at least four characters. */
export class KnownValues {
  /** Sorted, so those that begin alike stand together, the shortest first. */
  private readonly values: readonly string[];
  /** Rules out most positions at one glance. */
  private readonly mayOpen = new Uint8Array(OPENINGS);
  private readonly longest: number;

  constructor(values: Iterable<string>) {
    this.values = [...new Set(values)].sort();
    this.longest = this.values.reduce((most, { length }) => Math.max(most, length), 0);
    for (const value of this.values) this.mayOpen[openingAt(value, 0)] = 1;
  }

  /** Every occurrence, overlapping ones too. */
  spansIn(text: string): Span[] {
    const spans: Span[] = [];
    if (this.values.length === 0) return spans;
    for (let start = 0; start + OPENING_LENGTH <= text.length; start++)
      if (this.mayOpen[openingAt(text, start)]) this.follow(text, start, spans);
    return spans;
  }

  /** The first position from which more text could complete one; the text's length when there is none. */
  openFrom(text: string): number {
    let start = Math.max(0, text.length - this.longest + 1);
    while (start < text.length && !this.follow(text, start, [])) start++;
    return Math.min(start, text.length);
  }

  /** Notes the values that stand at `start`, and tells whether the text ends inside another. */
  private follow(text: string, start: number, found: Span[]): boolean {
    let low = 0;
    let high = this.values.length;
    for (let depth = 0; low < high; depth++) {
      if (this.values[low]?.length === depth) {
        found.push({ start, end: start + depth });
        low++;
      }
      if (start + depth === text.length) return low < high;
      const code = text.charCodeAt(start + depth);
      low = this.firstFrom(code, depth, low, high);
      high = this.firstFrom(code + 1, depth, low, high);
    }
    return false;
  }

  /** The first in a range whose character at `depth` is at least `code`. */
  private firstFrom(code: number, depth: number, low: number, high: number): number {
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.values[middle]?.charCodeAt(depth) ?? code) < code) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function openingAt(text: string, start: number): number {
  let hash = 0;
  for (let index = start; index < start + OPENING_LENGTH; index++) hash = hash * 31 + text.charCodeAt(index);
  return hash & (OPENINGS - 1);
}
