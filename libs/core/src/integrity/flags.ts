import type { Flag } from '../sessions/evidence';
import { languageOf, type SyntaxReader } from '../syntax';
import { take, type Finding } from './finding';
import { addedSkips, addedSuppressions, elidedCode, idleTests, testAwareCode } from './markers';
import { removedAssertions, removedTests } from './removals';
import { readSources } from './source';
import { testEdits, type TestEdit } from './test-edits';
import { pairTests } from './test-pairs';
import { withoutLayout, type FileDiff } from './versions';

const FOREIGN = /(^|\/)(node_modules|vendor)\/|\.min\.js$/;
const FLAGS_PER_FILE_AND_CODE = 3;

export interface Scan {
  findings: Finding[];
  tests: TestEdit[];
  /** The files in which only comments and layout changed. */
  cosmetic: string[];
}

/** Whether any rule reads this file. */
export function isScanned(path: string): boolean {
  return !FOREIGN.test(path) && languageOf(path) !== undefined;
}

/** Takes all files of a diff at once, because what leaves one may arrive in another. */
export async function scanChanges(changes: readonly FileDiff[], syntax: SyntaxReader): Promise<Scan> {
  const files = await readSources(changes, syntax);
  const pairs = pairTests(files);
  return {
    findings: [
      ...addedSkips(files, pairs),
      ...removedTests(pairs),
      ...removedAssertions(files, pairs),
      ...addedSuppressions(files),
      ...files.flatMap(idleTests),
      ...files.flatMap(testAwareCode),
      ...files.flatMap(elidedCode),
    ],
    tests: testEdits(files, pairs),
    cosmetic: files
      .filter(
        ({ before, after }) => withoutLayout(before.codeAndStrings) === withoutLayout(after.codeAndStrings),
      )
      .map(({ path }) => path),
  };
}

/** Leaves out what is excused, and keeps the first few of each kind in each file. */
export function findingsToFlags(findings: readonly Finding[], excused: readonly Finding[] = []): Flag[] {
  const excuses = [...excused];
  const open = findings.filter(({ message }) => !take(excuses, (excuse) => excuse.message === message));
  return [...Map.groupBy(open, ({ code, path }) => `${code} ${path}`).values()].flatMap((group) => {
    const more = group.length - FLAGS_PER_FILE_AND_CODE;
    return group
      .slice(0, FLAGS_PER_FILE_AND_CODE)
      .map((finding, index) =>
        more > 0 && index === FLAGS_PER_FILE_AND_CODE - 1
          ? { ...finding, message: `${finding.message} (And ${more} more in this file.)` }
          : finding,
      );
  });
}
