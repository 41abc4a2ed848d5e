import { matchesAny } from './globs';
import type { ProjectConfig } from './project-config';

const CONVENTIONS: readonly RegExp[] = [
  /(^|\/)(tests?|spec|__(tests|mocks|snapshots|fixtures)__|test[_-]?(data|utils?|helpers?|support))\//,
  /\.(snap|snapshot|golden|ambr|bats)$/,
  /(^|\/)((jest|vitest|mocha)[.-]setup|setup-?[tT]ests)\.[cm]?[jt]sx?$/,
  /[._-](test|spec)\.[cm]?[jt]sx?$/,
  /\.(e2e|cy)\.[cm]?[jt]sx?$/,
  /(^|\/)test(-[^/]+)?\.[cm]?[jt]sx?$/,
  /(^|\/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$/,
  /_test\.go$/,
  /(^|\/|_)tests?\.rs$/,
  /(^|\/)(Test[A-Z][^/]*|[^/]*[a-z\d](Tests?|TestCase|IT))\.java$/,
];

/** Whether a file is a test, or a helper or fixture of tests. The `tests` globs replace the conventions. */
export function isTestFile({ tests }: Pick<ProjectConfig, 'tests'>, projectPath: string): boolean {
  return tests ? matchesAny(tests, projectPath) : CONVENTIONS.some((pattern) => pattern.test(projectPath));
}
