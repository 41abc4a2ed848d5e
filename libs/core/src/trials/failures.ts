import { compareReports, isFailure } from '../test-reports/compare-reports';
import { failuresOf, type TestReport } from '../test-reports/test-report';
import { plural } from '../text';
import { quoteTests } from './test-names';

const MOST_NAMED = 10;

/** For a command that exited with 0. */
export function reportedFailures(report: TestReport | null | undefined): string | null {
  const failures = failuresOf(report);
  if (failures.length === 0) return null;
  return `It exited with 0, but ${plural(failures.length, 'test')} failed: ${quoteTests(failures)}.`;
}

/** How a failed check is worse than the same check, failed, on the base. Null when nothing shows that it is. */
export function worseThanBase(now: TestReport | null, base: TestReport | null): string | null {
  const added = now ? compareReports(now, base).filter((test) => isFailure(test) && !test.failsOnBase) : [];
  if (added.length > 0) {
    const count = plural(added.length, 'test fails', 'tests fail');
    return `${count} only with this change: ${quoteTests(added, MOST_NAMED)}.`;
  }
  const endsSooner = failuresOf(base).length > 0 && failuresOf(now).length === 0;
  return endsSooner ? 'It fails in another way than on the base, where it names its failing tests.' : null;
}
