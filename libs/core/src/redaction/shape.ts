import type { Span } from './spans';

/**
 * A way that secrets look, on one line. It is matched in two steps, which keeps the search linear and tells
 * a stream what to hold back: `candidate` takes all that could belong to a secret and never backtracks far,
 * then `measure` decides.
 */
export interface Shape {
  readonly kind: string;
  /** Global. Its one group is the possible secret, and ends the match. */
  readonly candidate: RegExp;
  /** The length of the secret that starts `value`, or 0. `next` is the character that follows. */
  readonly measure: (value: string, next: string) => number;
}

export function spansOfShape(shape: Shape, text: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: whole, 1: value = '', index } of text.matchAll(shape.candidate)) {
    const end = index + whole.length;
    const start = end - value.length;
    const length = shape.measure(value, text.charAt(end));
    if (length > 0) spans.push({ start, end: start + length });
  }
  return spans;
}

/** Where a candidate starts that more text could extend; the text's length when there is none. */
export function openCandidateStart(shape: Shape, text: string): number {
  for (const { 0: whole, 1: value = '', index } of text.matchAll(shape.candidate)) {
    if (index + whole.length === text.length) return text.length - value.length;
  }
  return text.length;
}
