import { take } from '../integrity/finding';
import type { TestReport, TestResult } from './test-report';

export type TestChange = 'ADDED' | 'REMOVED' | 'NEWLY_SKIPPED';

export interface ComparedTest extends TestResult {
  change: TestChange | null;
  failsOnBase: boolean;
}

/**
 * Each test beside its namesake on the base, so one that moved to another file has not changed. Failures come
 * first, then what changed, the removed tests among it. A report with a fault cannot show that a test is absent.
 */
export function compareReports(report: TestReport, base: TestReport | null): ComparedTest[] {
  const unmatched = Map.groupBy(base?.tests ?? [], ({ name }) => name);
  const namesakes = ({ name }: TestResult): TestResult[] => unmatched.get(name) ?? [];
  // Tests of one name in several files pair up by file first.
  const inSameFile = report.tests.map((test) => take(namesakes(test), ({ file }) => file === test.file));
  const tests = report.tests.map((test, index): ComparedTest => {
    const before = inSameFile[index] ?? namesakes(test).shift();
    const isAdded = !before && showsAll(base) && !test.failedToLoad;
    const isNewlySkipped = before && test.status === 'SKIPPED' && before.status !== 'SKIPPED';
    return {
      ...test,
      change: isAdded ? 'ADDED' : isNewlySkipped ? 'NEWLY_SKIPPED' : null,
      failsOnBase: test.status === 'FAILED' && before?.status === 'FAILED',
    };
  });
  const removed = (showsAll(report) ? [...unmatched.values()].flat() : [])
    .filter(({ failedToLoad }) => !failedToLoad)
    .map((test): ComparedTest => ({ ...test, message: null, change: 'REMOVED', failsOnBase: false }));
  return [...tests, ...removed].sort((a, b) => rank(a) - rank(b));
}

export function isFailure({ status, change }: ComparedTest): boolean {
  return status === 'FAILED' && change !== 'REMOVED';
}

/** A file that did not load hides its tests. */
function showsAll(report: TestReport | null): boolean {
  return report?.fault === null && !report.tests.some(({ failedToLoad }) => failedToLoad);
}

function rank(test: ComparedTest): number {
  if (isFailure(test)) return test.failsOnBase ? 1 : 0;
  if (test.change !== null) return test.change === 'ADDED' ? 3 : 2;
  return test.status === 'SKIPPED' ? 4 : 5;
}
