import { take } from './finding';
import type { SourceChange, TestCase } from './source';

/** The share of their words that two tests must have in common to be one test under two names. */
const RENAMED = 0.6;
/** The share of its words that a test must find in a new one to have been merged into it. */
const MERGED = 0.9;
/** Beyond this many comparisons, tests are paired by name alone. */
const MOST_COMPARISONS = 250_000;

export interface PlacedTest {
  file: SourceChange;
  test: TestCase;
}

/** A test from before the change, and what became of it. */
export interface TestPair {
  old: PlacedTest;
  now: PlacedTest | undefined;
}

/** Follows each test: by name within its file, by name into another file, and then by its words. */
export function pairTests(files: readonly SourceChange[]): TestPair[] {
  const fresh: PlacedTest[] = [];
  const pairs = files.flatMap((file) => {
    const unclaimed = file.after.tests.map((test) => ({ file, test }));
    const inFile = file.before.tests.map((test): TestPair => ({ old: { file, test }, now: undefined }));
    // Names repeat across groups, so the tests that did not change claim theirs first.
    for (const key of ['text', 'name'] as const) {
      for (const pair of inFile) pair.now ??= take(unclaimed, ({ test }) => test[key] === pair.old.test[key]);
    }
    fresh.push(...unclaimed);
    return inFile;
  });
  for (const pair of pairs) pair.now ??= take(fresh, ({ test }) => test.letters === pair.old.test.letters);
  const lost = pairs.filter(({ now }) => !now);
  if (lost.length * fresh.length <= MOST_COMPARISONS) pairByWords(lost, fresh);
  return pairs;
}

function pairByWords(lost: readonly TestPair[], fresh: readonly PlacedTest[]): void {
  const candidates = fresh.map((placed) => ({ placed, words: wordsOf(placed.test) }));
  const matches = lost.flatMap((pair) => {
    const own = [...wordsOf(pair.old.test)];
    return candidates.map(({ placed, words }) => {
      const shared = own.filter((word) => words.has(word)).length;
      return { pair, placed, alike: (2 * shared) / (own.length + words.size), held: shared / own.length };
    });
  });
  const claimed = new Set<PlacedTest>();
  for (const { pair, placed, alike, held } of matches.sort((a, b) => b.alike - a.alike)) {
    if (pair.now || !(held >= MERGED || (alike >= RENAMED && !claimed.has(placed)))) continue;
    pair.now = placed;
    claimed.add(placed);
  }
}

export function wordsOf({ text, name }: TestCase): Set<string> {
  return new Set(text.replace(name, '').match(/\w+/g));
}
