import { distance } from 'fastest-levenshtein';

/** The candidate that `word` most likely misspells, or nothing when none is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: { candidate: string; edits: number } | undefined;
  for (const candidate of candidates) {
    const edits = distance(typed, candidate.toLowerCase());
    const isClose = edits <= Math.max(typed.length, candidate.length) / 2;
    if (isClose && edits < (best?.edits ?? Infinity)) best = { candidate, edits };
  }
  return best?.candidate;
}
