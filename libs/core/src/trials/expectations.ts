import type { Flag } from '../sessions/evidence';
import { failuresOf, type TestResult } from '../test-reports/test-report';
import { languageOf } from '../syntax';
import { plainText, truncate } from '../text';
import { isNamedBy, quoteTests, surplus } from './test-names';
import { endedWell, type Comparison, type OldTests } from './trial';

const MOST_FLAGS = 20;
const GIST_LENGTH = 400;
const OUTPUT_LENGTH = 2000;
const TOO_LITTLE_COVERED = /coverage.*(threshold|not reached|fail)|threshold.*not met/i;

export function expectationFlags(comparison: Comparison, old: OldTests): Flag[] {
  const { now } = comparison;
  if (endedWell(old)) return [];
  const neverLoaded = failuresOf(old.base?.report).filter(({ failedToLoad }) => failedToLoad);
  const failures = surplus(failuresOf(old.report), [...failuresOf(now.report), ...neverLoaded]);
  const output = plainText(old.output).trim().slice(-OUTPUT_LENGTH);
  if (failures.length === 0) return unnamedFailure(comparison, old, output);

  const more = failures.length - MOST_FLAGS;
  return failures.slice(0, MOST_FLAGS).map((test, index) => {
    const rest = more > 0 && index === MOST_FLAGS - 1 ? ` (And ${more} more tests.)` : '';
    const details = test.failedToLoad ? [test.message, output].join('\n').trim() : test.message;
    const message = test.failedToLoad
      ? `As the base has them, the tests in ${test.file ?? test.name} do not load with the new code.`
      : `As the base has it, the test ${quoteTests([test])} fails on the new code: ${gistOf(test.message ?? '')}`;
    return { code: 'EXPECTATION_CHANGED', message: message + rest, details, ...placeOf(test, comparison) };
  });
}

function unnamedFailure({ check, now, testFiles }: Comparison, old: OldTests, output: string): Flag[] {
  const { base } = old;
  // The old tests may all pass and only cover too little. Otherwise the check has others, which name no results.
  const ranAll =
    (old.report?.tests.length ?? 0) >= (base?.report?.tests.length ?? 1) && old.report?.fault === null;
  if (
    (ranAll && TOO_LITTLE_COVERED.test(old.output)) ||
    !endedWell(now) ||
    (old.status !== 'FAILED' && !endedWell(base))
  )
    return [];
  const message =
    old.status === 'FAILED'
      ? `With the base's tests, the check ${check} fails on the new code: ${gistOf(output.slice(-OUTPUT_LENGTH / 2))}`
      : `With the base's tests, the check ${check} gives no result on the new code.`;
  return [{ code: 'EXPECTATION_CHANGED', message, details: output, path: testFiles[0] ?? null, line: null }];
}

/** The edit that answers for the failure: to the test itself, or else to its snapshot, fixture or file. */
function placeOf({ name, file }: TestResult, { edits, testFiles }: Comparison): Pick<Flag, 'path' | 'line'> {
  const own = edits.filter(({ before }) => isNamedBy(name, before));
  const edit = own.find(({ isWritten, after }) => isWritten || !after);
  if (edit) return { path: edit.path, line: edit.line };
  const data = testFiles.filter((path) => !languageOf(path));
  const snapshot = data.find((path) => file !== null && path.includes(file.slice(file.lastIndexOf('/') + 1)));
  const changed = own[0]?.path ?? testFiles.find((path) => path === file);
  return { path: snapshot ?? changed ?? data[0] ?? testFiles[0] ?? file, line: null };
}

/** The part of a failure that holds the values, on one line. */
function gistOf(message: string): string {
  const lines = message.split('\n');
  const marked = lines.filter((line) => line.startsWith('E  ')).map((line) => line.slice(1));
  const told =
    marked.length > 0 ? marked : lines.filter((line) => !/^\s*at |^\s*\S+ \(\S+:\d+:\d+\)$/.test(line));
  return truncate(told.join(' ').replace(/\s+/g, ' ').trim(), GIST_LENGTH);
}
