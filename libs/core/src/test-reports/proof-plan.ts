import { isTestFile, type CheckDefinition, type ProjectConfig } from '../config';

const MOST_NAMED_FILES = 200;
const TEST_WORD =
  /(^|[^a-z])(tests?|specs?|jest|vitest|mocha|ava|pytest|unittest|nextest|tox|rspec)($|[^a-z])/i;
/** The shell's own `test -f x` runs no tests. */
const SHELL_TEST = /(^|[;&|!(]\s*)test\s/g;
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|sh|bats)$/;
const SUPPORT = /(^|\/)(__mocks__|fixtures?|helpers?|support|testdata|utils?|setup|conftest|__init__)[/.]/;

export interface ProofChange {
  /** From the repository's root. */
  path: string;
  projectPath: string;
  /** False for a file that was deleted, or only moved. */
  isWritten: boolean;
}

export interface SplitChange {
  /** All that a tree needs to have the change's tests, deletions included. */
  tests: ProofChange[];
  writtenTests: ProofChange[];
  others: ProofChange[];
}

/** `fixtures`: the paths of other files that only tests use. */
export function splitChange(
  config: Pick<ProjectConfig, 'tests'>,
  changes: readonly ProofChange[],
  fixtures: readonly string[],
): SplitChange {
  const isTest = ({ path, projectPath }: ProofChange): boolean =>
    fixtures.includes(path) || (!projectPath.startsWith('../') && isTestFile(config, projectPath));
  const tests = changes.filter(isTest);
  return {
    tests,
    writtenTests: tests.filter(({ isWritten }) => isWritten),
    others: changes.filter((change) => !isTest(change)),
  };
}

/** The check that runs the tests: the first of those with the most signs of it. */
export function testCheckOf<Check extends CheckDefinition>(checks: readonly Check[]): Check | null {
  const score = ({ name, command, report, runFiles }: Check): number =>
    (runFiles ? 8 : 0) +
    (report ? 4 : 0) +
    (TEST_WORD.test(name) ? 2 : 0) +
    (TEST_WORD.test(command.replace(SHELL_TEST, '')) ? 1 : 0);
  return checks.filter((check) => score(check) > 0).sort((a, b) => score(b) - score(a))[0] ?? null;
}

/** Only the given files are needed, unless one is a helper or a fixture, which any test may use. */
export function proofCommand(
  { command, runFiles }: CheckDefinition,
  projectPaths: readonly string[],
): { command: string; files: string[] | null } {
  const canName =
    projectPaths.length <= MOST_NAMED_FILES &&
    projectPaths.every((path) => CODE.test(path) && !SUPPORT.test(path));
  return canName ? { command: runFiles ?? command, files: [...projectPaths] } : { command, files: null };
}

/** The names reach the shell as arguments, so none is read as shell text, or as an option. */
export function withFiles(command: string, files: readonly string[]): string[] {
  const script = command.replace(/(["']?)\{files\}\1/g, () => '"$@"');
  return ['/bin/sh', '-c', script, 'sh', ...files.map((file) => (/^[-@+]/.test(file) ? `./${file}` : file))];
}
