const MAX_LOOKAHEAD = 8;
const WORDS = /[\p{L}\p{N}_]+/gu;

/**
 * Pairs each line of the shorter run with one of the longer, in order. It passes over spare lines to reach
 * a more similar one, so a comment added above an edited line does not take that line's place.
 */
export function pairLines<Line extends { text: string }>(
  one: readonly Line[],
  other: readonly Line[],
): [Line, Line][] {
  const [shorter, longer] = one.length <= other.length ? [one, other] : [other, one];
  let skipped = 0;
  return shorter.flatMap((line, index): [Line, Line][] => {
    const spare = Math.min(longer.length - shorter.length - skipped, MAX_LOOKAHEAD);
    if (spare > 0) {
      const words = new Set(line.text.match(WORDS));
      const scores = longer
        .slice(index + skipped, index + skipped + spare + 1)
        .map(({ text }) => similarity(words, text));
      skipped += scores.indexOf(Math.max(...scores));
    }
    const partner = longer[index + skipped];
    return partner ? [[line, partner]] : [];
  });
}

/** The share of words in common, or 0 when that is too little to justify passing over a line. */
function similarity(words: ReadonlySet<string>, text: string): number {
  const others = new Set(text.match(WORDS));
  const share = [...others].filter((word) => words.has(word)).length / Math.max(words.size, others.size, 1);
  return share >= 0.5 ? share : 0;
}
