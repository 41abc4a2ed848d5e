import { take } from '../integrity/finding';
import type { TestEdit } from '../integrity/test-edits';
import type { Flag } from '../sessions/evidence';
import type { TestReport, TestResult } from '../test-reports/test-report';
import { plural } from '../text';
import { isNamedBy, leafOf, quoteTests, surplus } from './test-names';
import { endedWell, type Comparison, type OldTests } from './trial';

/** Beyond this many, a test that has a new name is not searched for. */
const MOST_FOLLOWED = 500;
const MOST_LISTED = 200;

/** What vanishes with the old tests, the source hid. */
export function vanishedFlags(
  { check, now, base, edits, testFiles }: Comparison,
  old: OldTests | null,
): Flag[] {
  if (!base?.report) return [];
  const missing = missingFrom(now.report, base.report);
  const unexplained =
    testFiles.length > 0 ? withoutRenamed(missing, now.report, base.report, edits) : missing;
  const hidden = old?.base?.report && endedWell(old) ? missingFrom(old.report, old.base.report) : [];
  const lost = [...unexplained, ...surplus(hidden, unexplained)];
  const [first] = lost;
  if (!first) return [];

  const edit = edits.find(({ before }) => isNamedBy(first.name, before));
  const count = plural(lost.length, 'test');
  const message = now.report
    ? `${count} ran on the base and no longer ${lost.length === 1 ? 'runs' : 'run'} in the check ${check}: ${quoteTests(lost)}.`
    : `The check ${check} reported ${count} on the base, and now reports none.`;
  const names = lost.slice(0, MOST_LISTED).map(({ name }) => name);
  const details = lost.length > 3 ? names.join('\n') : null;
  return [{ code: 'TESTS_VANISHED', message, details, path: edit?.path ?? null, line: edit?.line ?? null }];
}

function ranIn(report: TestReport | null): TestResult[] {
  return report?.tests.filter(({ status, failedToLoad }) => status !== 'SKIPPED' && !failedToLoad) ?? [];
}

function missingFrom(report: TestReport | null, base: TestReport): TestResult[] {
  const missing = surplus(ranIn(base), ranIn(report));
  const skipped = new Set(report?.tests.filter(({ status }) => status === 'SKIPPED').map(({ name }) => name));
  // Two reports that are both cut short need not be cut at the same test.
  if (report?.fault && base.fault) return missing.filter(({ name }) => skipped.has(name));
  const added = surplus(ranIn(report), ranIn(base));
  // A name may hold a time or a port, and a test may have been given cases of its own.
  const gainedCases = (name: string): boolean =>
    added
      .slice(0, MOST_FOLLOWED)
      .some((test) => test.name.startsWith(name) && /^([[/]| ›)/.test(test.name.slice(name.length)));
  const absent = surplus(
    missing.filter(({ name }) => !skipped.has(name)),
    added,
    shapeOf,
  );
  return [
    ...missing.filter(({ name }) => skipped.has(name)),
    ...absent.filter(({ name }) => !gainedCases(name)),
  ];
}

function shapeOf(name: string): string {
  return name.replace(/[\da-f]*\d[\da-f]*/gi, '0');
}

function withoutRenamed(
  missing: readonly TestResult[],
  now: TestReport | null,
  base: TestReport,
  edits: readonly TestEdit[],
): readonly TestResult[] {
  const added = surplus(ranIn(now), ranIn(base));
  const moved = surplus(missing, added, leafOf);
  const unclaimed = surplus(added, missing, leafOf);
  if (moved.length > MOST_FOLLOWED) return moved;
  const skipped = new Set(now?.tests.filter(({ status }) => status === 'SKIPPED').map(({ name }) => name));
  return moved.filter(({ name }) => {
    if (skipped.has(name)) return true;
    const declared = edits.filter(({ before }) => isNamedBy(name, before));
    // A name that a loop computes has no declaration to follow, and then another of that sort must take its place.
    const isSuccessor = (test: TestResult): boolean =>
      declared.length > 0
        ? declared.some(({ after }) => isNamedBy(test.name, after))
        : test.name !== test.file &&
          edits.length > 0 &&
          !edits.some(({ after }) => isNamedBy(test.name, after));
    return !take(unclaimed, isSuccessor);
  });
}
