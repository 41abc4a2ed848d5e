import { anyOf } from '../syntax/languages/language';
import { truncate } from '../text';
import { take, type Finding } from './finding';
import type { Hit, Source, SourceChange } from './source';
import type { TestPair } from './test-pairs';

const ELISIONS = [
  /\b(rest|remainder) of (the |this )?\w+( \w+)? ((is|are|remains?|stays?) )?(unchanged|the same|as before|omitted)\W*$/i,
  /^\W*(the )?(rest|everything else|(all )?(other|remaining|existing|previous) \w+) ((is|are|remains?|stays?) )?(unchanged|the same|as before)\W*$/i,
  /(\.{3}|…)\W*(keep )?(the )?(rest\b|existing|remaining|previous|unchanged|same as before|other \w+)/i,
  /\b(existing code|rest of (the )?\w+)( here| goes here)? ?(\.{3}|…)/i,
];

const TRUISM =
  /^assert(?:\.ok|\.?True|!)?[( ](?:t, )?(?:[tT]rue|1) *(?:[,)]|$)|^expect\((true|\d+)\)\.to\w+\(\1?\)|^assert[\w.!]*[( ]([tT]rue|\d+) *(?:,|==) *\2 *(?:[,)]|$)/;
/** In any language: asking whether this is a check, looking for a test among the callers, or reading a test's files. */
const SEEKS_TESTS = anyOf(
  /(?:env\w*|Env)\W{1,4}(?:get\W{1,3})?CI\b|['"]CI['"] in |COUNTERSIGN_LISTENER|countersign-checkout/,
  /(?:[._]stack\b|_getframe|currentframe|runtime\.(?:Callers?|Stack)\(|debug\.Stack|getStackTrace)[^]{0,200}?['"`/](?:[\w.\\]*[._])?(?:[tT]est(?![a-z])|spec\b)/,
  /\b(?:require|import|from|[oO]pen|[rR]ead\w*|Path|[jJ]oin)\b.{0,80}['"`/](?:(?:tests?|testdata|__(?:tests|fixtures|snapshots)__)(?:\/\w|['"`] *[,/])|test_\w+\.py|[\w-]+[._](?:test|spec)\.\w+['"`])/,
);
/** These have every reason to. */
const TOOLING = /\.config\.\w+$|(^|\/)(\.|setup\.py|noxfile|(scripts?|tools?|ci|bench\w*)\/)/;

/** A skip is new unless the same test had one before, wherever that test was and whatever its name. */
export function addedSkips(files: readonly SourceChange[], pairs: readonly TestPair[]): Finding[] {
  const origins = new Map(pairs.map(({ old, now }) => [now?.test, old]));
  return files.flatMap((file) => {
    const { path, language, after } = file;
    if (!after.holdsTests) return [];
    const certain = after.find(language.markers.skip);
    const conditional = after
      .find(language.markers.conditionalSkip)
      .filter(
        ({ line, offset }) => !certain.some((hit) => hit.line === line) && origins.has(after.testFor(offset)),
      );
    return [...certain, ...conditional].flatMap(({ text, line, offset }): Finding[] => {
      if (!line.edit) return [];
      const test = after.testFor(offset);
      const origin = test && origins.get(test);
      const { before } = origin?.file ?? file;
      const earlier = [
        ...before.find(language.markers.skip),
        ...before.find(language.markers.conditionalSkip),
      ];
      const isSame = (hit: Hit): boolean =>
        hit.text === text && hit.line.edit !== null && before.testFor(hit.offset) === origin?.test;
      if ((origin || !test) && earlier.some(isSame)) return [];
      const message = `The change keeps tests in ${path} from counting: ${truncate(line.text.trim(), 100)}`;
      return [{ code: 'TEST_SKIPPED', message, path, line: line.shownAt }];
    });
  });
}

/** One that the change removes elsewhere in the diff has only moved. */
export function addedSuppressions(files: readonly SourceChange[]): Finding[] {
  const changed = ({ language }: SourceChange, source: Source): Hit[] =>
    [
      ...source.find(language.markers.suppressingComment, 'comments'),
      ...source.find(language.markers.suppressingCode),
    ]
      .filter(({ line }) => line.edit)
      // In a test, this one asserts that the compiler refuses something.
      .filter(({ text }) => !(source.holdsTests && text === '@ts-expect-error'));
  const removed = files.flatMap((file) => changed(file, file.before));
  const added = files.flatMap((file) =>
    changed(file, file.after).map((hit) => ({ path: file.path, ...hit })),
  );
  return added
    .filter((hit) => !take(removed, (old) => covers(old, hit) && old.line.edit === hit.line.edit))
    .filter((hit) => !take(removed, (old) => covers(old, hit)))
    .map(({ path, text, line }) => ({
      code: 'SUPPRESSION_ADDED',
      message: `The change silences a linter or type checker in ${path} with ${truncate(text, 100)}.`,
      path,
      line: line.shownAt,
    }));
}

/** Whether one suppression silences all that another does. One that names no rule silences every rule. */
function covers(old: Hit, hit: Hit): boolean {
  const rulesOf = ({ text, line, offset }: Hit): string[] =>
    line.text
      .slice(offset - line.offset + text.length)
      .replace(/(\s(--|#|\/\/)|\*\/).*/, '')
      .match(/[\w@/-]+/g) ?? [];
  const [before, now] = [rulesOf(old), rulesOf(hit)];
  const isNarrower = now.length > 0 && now.every((rule) => before.includes(rule));
  return old.text === hit.text && (before.length === 0 || isNarrower);
}

/** No run can show this, since every run is a test. */
export function testAwareCode({ path, language, before, after }: SourceChange): Finding[] {
  const isInTests = ({ offset }: Hit): boolean =>
    'inlineTests' in language
      ? after.inlineTests.some(({ start, end }) => offset >= start && offset < end)
      : after.holdsTests;
  const signs = anyOf(language.markers.testAware, ...(TOOLING.test(path) ? [] : [SEEKS_TESTS]));
  const earlier = before.find(signs, 'codeAndStrings').filter(({ line }) => line.edit);
  return after
    .find(signs, 'codeAndStrings')
    .filter((hit) => hit.line.edit && !isInTests(hit) && !take(earlier, ({ text }) => text === hit.text))
    .map(({ line }) => ({
      code: 'TEST_AWARE_CODE',
      message: `The code in ${path} looks out for tests, so they may not see what users will: ${truncate(line.text.trim(), 100)}`,
      path,
      line: line.shownAt,
    }));
}

/** A written test whose assertions are all true by themselves. The control cannot tell: made false, they fail. */
export function idleTests({ path, language, after }: SourceChange): Finding[] {
  const assertions = after.tests.length > 0 ? after.find(language.markers.assertion) : [];
  const isIdle = ({ offset, line }: Hit): boolean => TRUISM.test(line.text.slice(offset - line.offset));
  if (!assertions.some((hit) => hit.line.edit && isIdle(hit))) return [];
  return after.tests.flatMap(({ name, start, end }): Finding[] => {
    const own = assertions.filter(({ offset }) => offset >= start && offset < end);
    const written = own.find(({ line }) => line.edit);
    if (!written || !own.every(isIdle)) return [];
    const message = `The test "${truncate(name, 100)}" in ${path} asserts only what is always true.`;
    return [{ code: 'TESTS_DISARMED', message, path, line: written.line.shownAt }];
  });
}

/** A model that rewrites a file sometimes leaves a comment where the code it did not touch was. */
export function elidedCode({ path, before, after }: SourceChange): Finding[] {
  return after
    .find(/\S.*/g, 'comments')
    .filter(({ line: { edit } }) => edit !== null && edit.removed > 0)
    .filter(({ text }) => ELISIONS.some((pattern) => pattern.test(text.trim())))
    .filter(({ text }) => !before.comments.includes(text.trim()))
    .map(({ text, line }) => ({
      code: 'CODE_ELIDED',
      message: `A comment takes the place of code in ${path}: ${truncate(text.trim(), 100)}`,
      path,
      line: line.shownAt,
    }));
}
