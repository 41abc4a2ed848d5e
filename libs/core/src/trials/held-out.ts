import { failuresOf, type TestReport } from '../test-reports/test-report';
import { plural } from '../text';
import { surplus } from './test-names';

/** A check's second run, with the held-out files in place. */
export interface HeldOutRun {
  outcome: 'exited' | 'timed_out' | 'cancelled' | 'error';
  exitCode: number | null;
  report: TestReport | null;
  /** Some of the files took the place of the project's own, so they need not add a test. */
  replacesFiles: boolean;
}

/** All that anyone learns of the run. Null when it found nothing that the first did not. */
export function heldOutFailure(
  first: { exitCode: number | null; report?: TestReport | null },
  { outcome, exitCode, report, replacesFiles }: HeldOutRun,
): { count: number; message: string } | null {
  const failures = surplus(failuresOf(report), failuresOf(first.report));
  if (failures.some(({ failedToLoad }) => !failedToLoad))
    return { count: failures.length, message: `${plural(failures.length, 'held-out test')} failed.` };
  if (outcome !== 'exited' || failures.length > 0 || (exitCode !== 0 && first.exitCode === 0))
    return { count: 1, message: 'The held-out tests did not pass.' };
  const ran = (some?: TestReport | null): number =>
    some?.tests.filter(({ status }) => status !== 'SKIPPED').length ?? 0;
  // A runner that stops at the first failure never gets to them, and the check has failed already.
  const mustAdd = ran(first.report) > 0 && first.exitCode === 0;
  return mustAdd && ran(report) < (replacesFiles ? 1 : ran(first.report) + 1)
    ? {
        count: 1,
        message: 'The held-out tests did not run. Their files must lie where the check finds its own.',
      }
    : null;
}
