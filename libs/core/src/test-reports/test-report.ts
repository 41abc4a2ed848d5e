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

export function failuresOf(report: TestReport | null | undefined): TestResult[] {
  return report?.tests.filter(({ status }) => status === 'FAILED') ?? [];
}

/** A test as its runner wrote it. */
export interface ParsedTest extends Omit<TestResult, 'file' | 'line'> {
  /** Paths that may name its file, the likeliest first, each perhaps with `:line:column`. */
  places: string[];
}

/** One way in which runners tell their results. */
export interface ReportFormat {
  matches(text: string): boolean;
  /** Throws when nothing can be read, and calls `fault` when tests may be missing. */
  parse(text: string, fault: (cause: string) => void): ParsedTest[] | Promise<ParsedTest[]>;
}

export const NAME_SEPARATOR = ' › ';
