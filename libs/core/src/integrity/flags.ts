import type { Flag } from '../sessions/evidence';
import { take, type Finding } from './finding';
import { languageOf } from './languages';
import { addedSkips, addedSuppressions, elidedCode } from './markers';
import { removedAssertions, removedTests } from './removals';
import { readSources } from './source';
import { changedTestConfig, holdsTestConfig } from './test-config';
import { pairTests } from './test-pairs';
import type { FileDiff } from './versions';

const FOREIGN = /(^|\/)(node_modules|vendor)\/|\.min\.js$/;
const FLAGS_PER_FILE_AND_CODE = 3;

/** Whether any rule reads this file. */
export function isScanned(path: string): boolean {
  return !FOREIGN.test(path) && (languageOf(path) !== undefined || holdsTestConfig(path));
}

/** Takes all files of a diff at once, because what leaves one may arrive in another. */
export function scanChanges(changes: readonly FileDiff[]): Finding[] {
  const files = readSources(changes);
  const pairs = pairTests(files);
  return [
    ...addedSkips(files, pairs),
    ...removedTests(pairs),
    ...removedAssertions(files, pairs),
    ...changes.flatMap(changedTestConfig),
    ...addedSuppressions(files),
    ...files.flatMap(elidedCode),
  ];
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
