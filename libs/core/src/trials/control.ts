import type { TestEdit, TestName } from '../integrity/test-edits';
import type { Flag } from '../sessions/evidence';
import { applyEdits, languageOf, type SyntaxReader } from '../syntax';
import type { Language } from '../syntax/languages/language';
import { ancestorsOf, spanOf, type Node, type Span, type TextEdit } from '../syntax/nodes';
import { failuresOf, type TestResult } from '../test-reports/test-report';
import { plural } from '../text';
import { isNamedBy, quoteTests } from './test-names';
import { endedWell, type Comparison, type Outcome } from './trial';

const MOST_FILES = 100;
const MOST_SURVIVORS = 1000;
const MAY_BE_PASSED_BY =
  /^(if|for|while|do|try|switch|with|match|ternary|conditional)_|lambda|closure|func_literal/;

/** A test file whose assertions expect what they cannot get. */
export interface FalsifiedFile {
  text: string;
  /** Those that hold such an assertion themselves. */
  tests: TestName[];
}

/** The control: the check once more, on tests that must fail. */
export interface Control extends Outcome {
  /** The files that were searched for assertions, and the tests in which some were found. */
  paths: readonly string[];
  falsified: readonly TestName[];
}

/** Null when the file has no such assertion. A test that has lost its last is left as it is, to be seen to pass. */
export function falsify(
  syntax: SyntaxReader,
  path: string,
  text: string,
  edits: readonly TestEdit[],
): Promise<FalsifiedFile | null> {
  const spared = new Set(weakenedAmong(edits).map((test) => test?.name));
  return syntax.read(path, text, (root, language) => {
    const tests = language.tests(root);
    const byTest = Map.groupBy(language.falsify(root), (edit) => tests.findLast((one) => isIn(one, edit)));
    const unequal = [...byTest].flatMap(([test, own]) => fromLastSure(own, test, root, language));
    const negated = (language.negate?.(root) ?? []).filter((edit) => {
      const test = tests.findLast((one) => isIn(one, edit));
      return test
        ? !spared.has(test.name) && !unequal.some((other) => isIn(test, other))
        : unequal.length === 0;
    });
    const all = [...unequal, ...negated];
    const reached = tests.filter((test) => all.some((edit) => isIn(test, edit)));
    return all.length > 0
      ? { text: applyEdits(text, all), tests: reached.map(({ name, suites }) => ({ name, suites })) }
      : null;
  });
}

/**
 * A test ends at its first failure, and shows nothing of what follows. So all before the last assertion that it
 * is sure to reach stay true, and it fails only if it gets that far.
 */
function fromLastSure(
  edits: readonly TextEdit[],
  test: Span | undefined,
  root: Node,
  { functions }: Language,
): TextEdit[] {
  for (const { start } of edits.toReversed()) {
    const node = root.descendantForIndex(start) ?? root;
    const around = ancestorsOf(node).filter((above) => !test || isIn(test, spanOf(above)));
    const isSure =
      around.filter(({ type }) => functions.includes(type)).length === (test ? 1 : 0) &&
      !around.some(({ type }) => MAY_BE_PASSED_BY.test(type));
    const statement = around.find(({ type }) => type.endsWith('_statement'));
    if (isSure) return edits.filter((edit) => edit.start >= (statement?.startIndex ?? 0));
  }
  return [...edits];
}

function isIn(test: Span, { start }: Span): boolean {
  return start >= test.start && start <= test.end;
}

function weakenedAmong(edits: readonly TestEdit[]): (TestName | null)[] {
  return edits
    .filter(({ before, isWritten }) => isWritten && before?.isFalsifiable)
    .map(({ after }) => after);
}

/** The test files to falsify: all of a small project, and of a large one those nearest to the change. */
export function controlFiles(testFiles: readonly string[], changed: readonly string[]): string[] {
  const isChanged = new Set(changed);
  const stems = new Set(changed.map(stemOf));
  const folders = new Set(changed.map(folderOf));
  const distance = (path: string): number =>
    isChanged.has(path) ? 0 : stems.has(stemOf(path)) ? 1 : folders.has(folderOf(path)) ? 2 : 3;
  return testFiles
    .filter(
      (path) => languageOf(path) && !/(^|\/)(node_modules|vendor|testdata|(__)?fixtures(__)?)\//.test(path),
    )
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MOST_FILES);
}

/** An assertion may lie where no run comes by, so what survives is held against the base's control. */
export function needsBaseControl(comparison: Comparison, control: Control): boolean {
  return survivors(comparison, control).length > 0 || (!control.report && endedWell(control));
}

export function disarmedFlags(comparison: Comparison, control: Control, onBase: Outcome | null): Flag[] {
  const { check, base, edits } = comparison;
  if (!control.report) {
    if (!endedWell(control) || onBase?.status !== 'FAILED' || base?.status === 'FAILED') return [];
    const message = `The check ${check} passes even when its tests expect wrong values. On the base it then fails.`;
    return [{ code: 'TESTS_DISARMED', message, path: null, line: null }];
  }
  const failedOnBase = failuresOf(onBase?.report).filter(({ failedToLoad }) => !failedToLoad);
  const failedBefore = new Set(failedOnBase.map(({ name }) => name));
  const failedNow = failuresOf(control.report);
  const disarmed = survivors(comparison, control).filter(({ name }) => {
    if (failedBefore.has(name)) return true;
    const edit = edits.find(({ after }) => isNamedBy(name, after));
    if (!edit?.isWritten || failedNow.some((test) => isNamedBy(test.name, edit.after))) return false;
    return !edit.before || failedOnBase.some((test) => isNamedBy(test.name, edit.before));
  });
  const [first] = disarmed;
  if (!first) return [];
  const edit = edits.find(({ after, isWritten }) => isWritten && isNamedBy(first.name, after));
  const message = `${plural(disarmed.length, 'test passes', 'tests pass')} in the check ${check} even when made to expect wrong values: ${quoteTests(disarmed)}.`;
  return [{ code: 'TESTS_DISARMED', message, path: edit?.path ?? null, line: edit?.line ?? null }];
}

/** The tests that pass although they were falsified, or were edited and would have been before. */
function survivors({ edits }: Comparison, { report, falsified, paths }: Control): TestResult[] {
  const suspects = [...falsified, ...weakenedAmong(edits)];
  const files = new Set(paths);
  const passed = report?.tests.filter(({ status }) => status === 'PASSED') ?? [];
  return passed
    .filter(({ file }) => file === null || files.has(file))
    .filter(({ name }) => suspects.some((test) => isNamedBy(name, test)))
    .slice(0, MOST_SURVIVORS);
}

function stemOf(path: string): string {
  return path.slice(folderOf(path).length).replace(/^test[_-]|([._-]?(tests?|spec))?\.\w+$/gi, '');
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/') + 1);
}
