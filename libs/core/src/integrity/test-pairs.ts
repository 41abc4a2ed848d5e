import { take } from './finding';
import type { SourceChange, TestCase } from './source';

/** Shares of words in common. A test is renamed if the bodies are alike, or the names are and the bodies somewhat. */
const ALIKE = 0.6;
const SOMEWHAT_ALIKE = 0.35;
/** The share of its words that a test must find in a new one to have been merged into it. */
const MERGED = 0.9;
/** Nearly every test has these, so they make no two alike. */
const BOILERPLATE =
  /^(it|test|Test|def|func|function|fn|void|async|await|const|let|var|self|t|T|testing|if|got|want|Errorf?|Fatalf?|assert\w*|require|expect|to\w*|\w*[eE]qual)$/;
/** Beyond this many comparisons, tests are paired by name alone. */
const MOST_COMPARISONS = 250_000;

interface PlacedTest {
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
  const candidates = fresh.map((placed) => ({
    placed,
    words: wordsOf(placed.test),
    name: wordsInName(placed.test),
  }));
  const matches = lost.flatMap((pair) => {
    const [ownWords, ownName] = [wordsOf(pair.old.test), wordsInName(pair.old.test)];
    return candidates.map(({ placed, words, name }) => {
      const [body, title] = [likeness(ownWords, words), likeness(ownName, name)];
      const isRenamed =
        body >= ALIKE || ownWords.size + words.size === 0 || (title >= ALIKE && body >= SOMEWHAT_ALIKE);
      const isMerged = inCommon(ownWords, words) / ownWords.size >= MERGED;
      return { pair, placed, isRenamed, isMerged, score: body + title };
    });
  });
  const claimed = new Set<PlacedTest>();
  for (const { pair, placed, isRenamed, isMerged } of matches.sort((a, b) => b.score - a.score)) {
    if (pair.now || !(isMerged || (isRenamed && !claimed.has(placed)))) continue;
    pair.now = placed;
    claimed.add(placed);
  }
}

/** Without its name and docstring, which say nothing of what it does. */
export function wordsOf({ text, name }: TestCase): Set<string> {
  const body = text.replace(name, '').replace(/:\n\s*"""[^]*?"""/, '');
  return new Set(body.match(/\w+/g)?.filter((word) => !BOILERPLATE.test(word)));
}

function wordsInName({ name }: TestCase): Set<string> {
  const words = name.replace(/^test/i, '').match(/[A-Z]?[a-z\d]+/g) ?? [];
  return new Set(words.map((word) => word.toLowerCase().replace(/s$/, '')));
}

function inCommon(some: Set<string>, others: Set<string>): number {
  return [...some].filter((word) => others.has(word)).length;
}

function likeness(some: Set<string>, others: Set<string>): number {
  return (2 * inCommon(some, others)) / (some.size + others.size || 1);
}
