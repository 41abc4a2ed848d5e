export const REDACTION_MASK = '[REDACTED]';

/** Where a secret lies in a text. `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Sorts spans and joins those that overlap or touch. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: { start: number; end: number }[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** The text between `from` and `to`, with a mask in place of each of the merged spans. */
export function maskSpans(text: string, spans: readonly Span[], from = 0, to = text.length): string {
  let result = '';
  let position = from;
  for (const { start, end } of spans) {
    if (end <= from || start >= to) continue;
    result += text.slice(position, start) + REDACTION_MASK;
    position = end;
  }
  return result + text.slice(position, to);
}
