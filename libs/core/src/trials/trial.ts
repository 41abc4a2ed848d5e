import type { TestEdit } from '../integrity/test-edits';
import type { ValidationStatus } from '../sessions/statuses';
import type { TestReport } from '../test-reports/test-report';

/** How one run of a check ended. */
export interface Outcome {
  status: ValidationStatus;
  report: TestReport | null;
}

/** The base's tests and their settings, on the new source. */
export interface OldTests extends Outcome {
  output: string;
  /** The plain base that they came from. The run is kept when the base moves on, and gains tests. */
  base: Outcome | null;
}

/** One check, with the change and without it. */
export interface Comparison {
  check: string;
  now: Outcome;
  base: Outcome | null;
  edits: readonly TestEdit[];
  /** The changed tests, helpers, fixtures and settings, from the repository's root. */
  testFiles: readonly string[];
}

/** Whether the command found nothing wrong. That it also edited files says nothing about its tests. */
export function endedWell(outcome: Pick<Outcome, 'status'> | null): boolean {
  return outcome?.status === 'PASSED' || outcome?.status === 'STALE';
}
