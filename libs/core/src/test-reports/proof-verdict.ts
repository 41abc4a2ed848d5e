import type { Flag, ValidationStatus } from '../sessions';
import { listOf, plainText } from '../text';
import { compareReports, isFailure, type ComparedTest } from './compare-reports';
import { showsAssertion, showsFailureToLoad } from './failure-signs';
import type { TestReport } from './test-report';

export const PROOF_NAME = 'red then green';

export type ProofStatus =
  'WAITING' | 'RUNNING' | 'PROVED' | 'FAILS_TO_LOAD' | 'PASSES_WITHOUT_CHANGE' | 'INCONCLUSIVE' | 'MISSING';

export interface ProofVerdict {
  status: ProofStatus;
  summary: string;
  /** The tests that fail without the change, where a report names them. */
  failingTests: string[];
}

interface Outcome {
  status: ValidationStatus;
  report: TestReport | null;
}

export interface ProofFacts {
  /** The base's source with the change's tests. */
  red: Outcome & { exitCode: number | null; output: string; ranOnlyFiles: boolean };
  /** The plain base. Needed only after a failure. */
  base: Outcome | null;
  /** From the repository's root. */
  testFiles: readonly string[];
}

const SUMMARIES: Record<Exclude<ProofStatus, 'INCONCLUSIVE' | 'MISSING'>, string> = {
  WAITING: 'The changed tests are tried without the change once they pass with it.',
  RUNNING: 'The changed tests are being tried without the change.',
  PROVED: 'Fails without the change, passes with it.',
  FAILS_TO_LOAD: 'Without the change the tests do not load, so no assertion was seen to fail.',
  PASSES_WITHOUT_CHANGE: 'The changed tests pass without the change too.',
};
const SHELL_FAULTS = [126, 127];
const BASE_IS_RED = 'The tests fail on the plain base too, so their failure shows nothing about the change.';

export function proofVerdict(
  status: keyof typeof SUMMARIES,
  failures: readonly ComparedTest[] = [],
): ProofVerdict {
  return { status, summary: SUMMARIES[status], failingTests: failures.map(({ name }) => name) };
}

export function missingProof(lacking: 'tests' | 'check'): ProofVerdict {
  const summary =
    lacking === 'tests'
      ? 'The change adds or edits no test.'
      : 'None of the checks that the change needs runs tests.';
  return { status: 'MISSING', summary, failingTests: [] };
}

/** What it means that tests which pass with a change ended like this without it. */
export function judgeProof({ red, base, testFiles }: ProofFacts): ProofVerdict {
  if (exitedWithZero(red)) return proofVerdict('PASSES_WITHOUT_CHANGE');
  if (red.status === 'TIMED_OUT') return inconclusive('Without the change the tests ran out of time.');
  if (red.status !== 'FAILED' || SHELL_FAULTS.includes(red.exitCode ?? 0)) {
    return inconclusive('Without the change the tests could not be run.');
  }
  if (!base || (base.status !== 'FAILED' && !exitedWithZero(base))) {
    return inconclusive('The check gave no result on the plain base, so there is nothing to compare with.');
  }
  const failures = red.report ? compareReports(red.report, base.report).filter(isFailure) : [];
  const namesBaseFailures =
    base.report?.fault === null && base.report.tests.some((test) => test.status === 'FAILED');
  if (base.status === 'FAILED' && !(namesBaseFailures && failures.length > 0))
    return inconclusive(BASE_IS_RED);
  return failures.length > 0 ? judgeFailures(failures, testFiles) : judgeOutput(red);
}

export function proofFlags({ status }: ProofVerdict, testFiles: readonly string[]): Flag[] {
  if (status !== 'PASSES_WITHOUT_CHANGE') return [];
  const message = `The tests in ${listOf(testFiles, 3)} pass without the change, so they do not show that it works.`;
  return [{ code: 'TESTS_PASS_WITHOUT_CHANGE', message, path: testFiles[0] ?? null, line: null }];
}

function judgeFailures(failures: readonly ComparedTest[], testFiles: readonly string[]): ProofVerdict {
  const own = failures.filter(({ failsOnBase }) => !failsOnBase);
  const asserted = own.filter(({ failedToLoad }) => !failedToLoad);
  if (asserted.length > 0) return proofVerdict('PROVED', asserted);
  if (own.length > 0) return proofVerdict('FAILS_TO_LOAD', own);
  const areElsewhere = failures.every(({ file }) => file !== null && !testFiles.includes(file));
  return areElsewhere ? proofVerdict('PASSES_WITHOUT_CHANGE') : inconclusive(BASE_IS_RED);
}

function judgeOutput({ output, report, ranOnlyFiles }: ProofFacts['red']): ProofVerdict {
  const text = plainText(output);
  if (showsFailureToLoad(text)) return proofVerdict('FAILS_TO_LOAD');
  // The whole check is known to pass with the change. Nothing shows that of the command for single files.
  const isTestFailure = showsAssertion(text) || (!ranOnlyFiles && !report?.tests.length);
  return isTestFailure
    ? proofVerdict('PROVED')
    : inconclusive('Without the change the command failed, but no test was seen to fail.');
}

function exitedWithZero({ status }: Outcome): boolean {
  return status === 'PASSED' || status === 'STALE';
}

function inconclusive(summary: string): ProofVerdict {
  return { status: 'INCONCLUSIVE', summary, failingTests: [] };
}
