import type { TestEdit } from '../integrity/test-edits';
import type { Flag } from '../sessions';
import { listOf, plainText } from '../text';
import { isNamedBy, quoteTests, surplus } from '../trials/test-names';
import { endedWell, type Outcome } from '../trials/trial';
import { compareReports, isFailure, type ComparedTest } from './compare-reports';
import { showsAssertion, showsFailureToLoad } from './failure-signs';
import { failuresOf, type TestReport } from './test-report';

export const PROOF_NAME = 'red then green';

export type ProofStatus =
  'WAITING' | 'RUNNING' | 'PROVED' | 'FAILS_TO_LOAD' | 'PASSES_WITHOUT_CHANGE' | 'INCONCLUSIVE' | 'MISSING';

export interface ProofVerdict {
  status: ProofStatus;
  summary: string;
  /** The tests that fail without the change, where a report names them. */
  failingTests: string[];
  /** Each test that the change adds or edits, where reports name them. */
  tests: TestProof[];
}

export interface TestProof {
  name: string;
  status: ProofStatus;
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
const NOT_RUN = 'The check does not run the changed tests.';
const MOST_TOLD = 500;
const SHELL_FAULTS = [126, 127];
const BASE_IS_RED = 'The tests fail on the plain base too, so their failure shows nothing about the change.';

export function proofVerdict(
  status: keyof typeof SUMMARIES,
  failures: readonly ComparedTest[] = [],
): ProofVerdict {
  return { status, summary: SUMMARIES[status], failingTests: failures.map(({ name }) => name), tests: [] };
}

export function missingProof(lacking: 'tests' | 'check'): ProofVerdict {
  const summary =
    lacking === 'tests'
      ? 'The change adds or edits no test.'
      : 'None of the checks that the change needs runs tests.';
  return { status: 'MISSING', summary, failingTests: [], tests: [] };
}

/** What it means that tests which pass with a change ended like this without it. */
export function judgeProof({ red, base, testFiles }: ProofFacts): ProofVerdict {
  if (endedWell(red)) return proofVerdict('PASSES_WITHOUT_CHANGE');
  if (red.status === 'TIMED_OUT') return inconclusive('Without the change the tests ran out of time.');
  if (red.status !== 'FAILED' || SHELL_FAULTS.includes(red.exitCode ?? 0)) {
    return inconclusive('Without the change the tests could not be run.');
  }
  if (!base || (base.status !== 'FAILED' && !endedWell(base))) {
    return inconclusive('The check gave no result on the plain base, so there is nothing to compare with.');
  }
  const failures = red.report ? compareReports(red.report, base.report).filter(isFailure) : [];
  const namesBaseFailures =
    base.report?.fault === null && base.report.tests.some((test) => test.status === 'FAILED');
  if (base.status === 'FAILED' && !(namesBaseFailures && failures.length > 0))
    return inconclusive(BASE_IS_RED);
  return failures.length > 0 ? judgeFailures(failures, testFiles) : judgeOutput(red);
}

/** Tells the verdict for each written test, so that one that fails without the change vouches for no other. */
export function withEachTest(
  verdict: ProofVerdict,
  reports: Record<'green' | 'red' | 'base', TestReport | null>,
  edits: readonly TestEdit[],
): ProofVerdict {
  const { green, red, base } = reports;
  const passed = green?.tests.filter(({ status }) => status === 'PASSED') ?? [];
  const added = new Set(base ? surplus(passed, base.tests) : []);
  const written = edits.filter(({ isWritten }) => isWritten);
  const failing = new Set(failuresOf(red).map(({ name }) => name));
  const passing = new Set(red?.tests.filter(({ status }) => status === 'PASSED').map(({ name }) => name));
  const unloaded =
    verdict.status === 'FAILS_TO_LOAD' || failuresOf(red).some(({ failedToLoad }) => failedToLoad);
  const statusOf = (name: string): ProofStatus =>
    failing.has(name)
      ? 'PROVED'
      : passing.has(name)
        ? 'PASSES_WITHOUT_CHANGE'
        : unloaded
          ? 'FAILS_TO_LOAD'
          : 'INCONCLUSIVE';
  const tests = passed
    .filter((test) => added.has(test) || written.some(({ after }) => isNamedBy(test.name, after)))
    .slice(0, MOST_TOLD)
    .map(({ name }) => ({ name, status: statusOf(name) }));
  const isElsewhere = ({ file }: TestReport['tests'][number]): boolean =>
    file !== null && !written.some(({ path }) => path === file);
  const ranOthers =
    tests.length === 0 && written.length > 0 && passed.length > 0 && green?.tests.every(isElsewhere);
  if (verdict.status === 'PASSES_WITHOUT_CHANGE' && ranOthers) return { ...verdict, summary: NOT_RUN };
  const idle = tests.filter(({ status }) => status === 'PASSES_WITHOUT_CHANGE');
  const but = ` That is not so for ${quoteTests(idle)}, which ${idle.length === 1 ? 'passes' : 'pass'} either way.`;
  return {
    ...verdict,
    tests,
    summary: verdict.summary + (verdict.status === 'PROVED' && idle.length > 0 ? but : ''),
  };
}

export function proofFlags(
  { status, summary, tests }: ProofVerdict,
  testFiles: readonly string[],
  edits: readonly TestEdit[],
): Flag[] {
  const code = 'TESTS_PASS_WITHOUT_CHANGE';
  if (status === 'PASSES_WITHOUT_CHANGE') {
    const fault = summary === NOT_RUN ? 'are not run by the check' : 'pass without the change';
    const message = `The tests in ${listOf(testFiles, 3)} ${fault}, so they do not show that it works.`;
    return [{ code, message, path: testFiles[0] ?? null, line: null }];
  }
  // A new test may well guard what worked before. An old one that can now end early has only lost.
  return edits
    .filter(({ gainedExit }) => gainedExit)
    .flatMap(({ after, path, line }): Flag[] => {
      const own = tests.filter(({ name }) => isNamedBy(name, after));
      if (own.length === 0 || own.some((test) => test.status === 'PROVED')) return [];
      const message = `The test ${quoteTests(own, 1)} was given a way round its assertions, and was not seen to fail without the change.`;
      return [{ code, message, path, line }];
    });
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

function inconclusive(summary: string): ProofVerdict {
  return { status: 'INCONCLUSIVE', summary, failingTests: [], tests: [] };
}
