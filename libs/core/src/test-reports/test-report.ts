export type TestStatus = 'PASSED' | 'FAILED' | 'SKIPPED';

export interface TestResult {
  /** With the names of its suites. It is what tells a test from one report to the next. */
  name: string;
  status: TestStatus;
  /** From the repository's root. Only ever a file of the tree. */
  file: string | null;
  line: number | null;
  durationMs: number | null;
  message: string | null;
  /** Its file could not be imported or compiled, so no assertion ran. */
  failedToLoad: boolean;
}

export interface TestReport {
  /** Failures first. */
  tests: TestResult[];
  /** Why tests may be missing from it. */
  fault: string | null;
}

/** A test as its runner wrote it. */
export interface ParsedTest extends Omit<TestResult, 'file' | 'line'> {
  /** Paths that may name its file, the likeliest first, each perhaps with `:line:column`. */
  places: string[];
}

export const NAME_SEPARATOR = ' › ';
