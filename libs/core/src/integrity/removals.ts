import { truncate } from '../text';
import { take, type Finding } from './finding';
import type { Hit, Source, SourceChange, TestCase } from './source';
import { wordsOf, type TestPair } from './test-pairs';
import { withoutLayout } from './versions';

const FUNCTION = /(?<=\b(?:function|func|def|fn|void|const) )\w+/g;

export function removedTests(pairs: readonly TestPair[]): Finding[] {
  return pairs
    .filter(({ now }) => !now)
    .map(({ old: { file, test } }) => ({
      code: 'TEST_REMOVED',
      message: `The change removes the test "${truncate(test.name, 100)}" from ${file.path}.`,
      path: file.path,
      line: test.line.shownAt,
    }));
}

/**
 * An assertion is removed when its test is left with fewer, unless it was rewritten in place, moved, or given
 * to a new helper that the test now calls.
 */
export function removedAssertions(files: readonly SourceChange[], pairs: readonly TestPair[]): Finding[] {
  const assertions = new Map<Source, Hit[]>();
  for (const { before, after, language } of files) {
    for (const source of [before, after])
      assertions.set(source, source.holdsTests ? source.find(language.markers.assertion) : []);
  }
  const within = (source: Source, { start, end }: TestCase): Hit[] =>
    (assertions.get(source) ?? []).filter(({ offset }) => offset >= start && offset < end);
  const added = files.flatMap(({ after }) => assertions.get(after) ?? []).filter(({ line }) => line.edit);
  const rewrites = new Set(added.map(({ line }) => line.edit));
  const arrivals = added.map(({ line }) => withoutLayout(line.text));
  const outsideTests = (source: Source): number =>
    (assertions.get(source) ?? []).filter(({ offset }) => !isInTest(source, offset)).length;
  const helpers = new Set(
    files.filter(({ before, after }) => outsideTests(after) > outsideTests(before)).flatMap(newFunctions),
  );

  return pairs.flatMap(({ old, now }) => {
    if (!now || now.test.text === old.test.text) return [];
    const [oldWords, newWords] = [wordsOf(old.test), wordsOf(now.test)];
    if ([...helpers].some((helper) => newWords.has(helper) && !oldWords.has(helper))) return [];
    const [before, after] = [within(old.file.before, old.test), within(now.file.after, now.test)];
    const kept = after.map(({ line }) => withoutLayout(line.text));
    const isIn = (pool: string[], { line }: Hit): boolean =>
      take(pool, (text) => text === withoutLayout(line.text)) !== undefined;
    const isRewritten = ({ line }: Hit): boolean => after.length > 0 && rewrites.has(line.edit);
    return before
      .filter((hit) => !isIn(kept, hit) && hit.line.edit && !isRewritten(hit) && !isIn(arrivals, hit))
      .slice(0, Math.max(before.length - after.length, 0))
      .map(({ line }): Finding => ({
        code: 'ASSERTION_REMOVED',
        message: `The test "${truncate(now.test.name, 100)}" in ${now.file.path} loses an assertion: ${truncate(line.text.trim(), 100)}`,
        path: now.file.path,
        line: (now.file === old.file ? line : now.test.line).shownAt,
      }));
  });
}

function isInTest(source: Source, offset: number): boolean {
  return (source.testFor(offset)?.start ?? Infinity) <= offset;
}

function newFunctions({ after }: SourceChange): string[] {
  return after
    .find(FUNCTION)
    .filter(({ line, offset }) => line.edit && !isInTest(after, offset))
    .map(({ text }) => text);
}
