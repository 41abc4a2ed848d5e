import type { Flag } from '../sessions/evidence';
import { failuresOf, type TestReport } from '../test-reports/test-report';
import { quoteTests } from './test-names';

/** Stands for a failure that names no test. */
const WHOLE_CHECK = '';

/** What a failed run blames. */
export function blamedIn(report: TestReport | null | undefined): string[] {
  const names = failuresOf(report).map(({ name }) => name);
  return names.length > 0 ? names : [WHOLE_CHECK];
}

export function describeFlakes(names: readonly string[]): string {
  const tests = [...new Set(names)].filter((name) => name !== WHOLE_CHECK).map((name) => ({ name }));
  return tests.length > 0 ? quoteTests(tests) : 'the check as a whole';
}

/** `blamed`: in runs that failed on the very tree on which another passed. */
export function flakyFlag(check: string, blamed: readonly string[]): Flag {
  const message = `The check ${check} both failed and passed on these same files. Unsteady: ${describeFlakes(blamed)}.`;
  return { code: 'FLAKY', message, path: null, line: null };
}

/** It is on record, and no fault of the change. */
export function retriedFlag(check: string, blamed: readonly string[]): Flag {
  const message = `The check ${check} was run again for what is known to flake without this change: ${describeFlakes(blamed)}.`;
  return { code: 'FLAKY', message, path: null, line: null, blocks: false };
}
