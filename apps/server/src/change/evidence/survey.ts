import { posix } from 'node:path';
import {
  changedCheckConfig,
  fixedAnswers,
  isProse,
  isTestFile,
  languageOf,
  mayHoldConfig,
  mayHoldTests,
  reachOf,
  splitChange,
  withConfigOf,
  withOldInlineTests,
  type Answer,
  type Finding,
  type ProofChange,
  type Reach,
  type SplitChange,
} from '@countersign/core';
import { Memo } from '../../platform/memo';
import type { Diff } from '../diffs/diffs.service';
import type { Part } from '../gate/assessments.service';
import { sidesOf, versionsOf } from './file-texts';
import { syntax } from './syntax';
import { copiedAnswers, fixturesAmong } from './test-search';

const MOST_FILES = 2000;
const MOST_FINDINGS = 30;

/** What the files of one part of a change are to its checks. */
export interface Survey extends SplitChange {
  /** By the check's command, as the base has what that calls. */
  reaches: ReadonlyMap<string, Reach>;
  findings: Finding[];
  /** What puts the base's tests back: paths to restore, and files that get only some of their old text. */
  oldTests: { paths: string[]; texts: Map<string, string> };
  /** Those of its paths that only seem to serve the tests. They may be what is tested, so it is tried both ways. */
  guessed: string[];
  /** What is left of the change then, apart from prose. */
  behaviour: ProofChange[];
}

export async function surveyPart(diff: Diff, { rules, paths }: Part): Promise<Survey> {
  const files = new Map(diff.files.map((file) => [file.path, file]));
  const changes = paths.map((changed): ProofChange => {
    const file = files.get(changed.path);
    return {
      ...changed,
      isWritten: file !== undefined && file.newBlob !== null && file.newBlob !== file.oldBlob,
    };
  });
  const reaches = await reachesOf(diff, rules);
  const reach = joined([...reaches.values()]);
  const fixtures =
    reach.runsCode || reach.words.has('diff') ? await fixturesAmong(changes, diff, rules, reach) : [];
  const split = splitChange(rules.config, changes, fixtures);
  const restored = new Set(split.tests.map(({ path }) => path));
  // A test file that a check names is judged by what its tests then do.
  const isJudged = (file: string): boolean =>
    isTestFile(rules.config, file) && !file.endsWith('.sh') && !/(^|\/)(run|setup)[\w-]*\.\w+$/.test(file);
  const tooling = { ...reach, files: new Set([...reach.files].filter((file) => !isJudged(file))) };

  const findings: Finding[] = [];
  const texts = new Map<string, string>();
  for (const change of changes
    .filter(({ projectPath }) => mayHoldConfig(projectPath, tooling))
    .slice(0, MOST_FILES)) {
    const config = { ...change, ...(await versionsOf(diff.store, sidesOf(change.path, diff))) };
    const found = changedCheckConfig(config, tooling);
    if (found.length === 0) continue;
    findings.push(...found);
    const text = withConfigOf(config, tooling);
    if (text === null || text === config.before) restored.add(change.path);
    else texts.set(change.path, text);
  }
  const answers: Answer[] = [];
  for (const { path } of split.others
    .filter((other) => languageOf(other.path) !== undefined || mayHoldTests(other.path))
    .slice(0, MOST_FILES)) {
    const sides = sidesOf(path, diff);
    if (restored.has(path) || sides.oldBlob === null || sides.newBlob === null) continue;
    const { before, after } = await versionsOf(diff.store, sides);
    if (before === null || after === null) continue;
    const text = await withOldInlineTests(syntax, path, { before, after });
    if (text) texts.set(path, text);
    if (languageOf(path)) answers.push(...(await fixedAnswers(syntax, path, { before, after })));
  }
  findings.push(...(await copiedAnswers(answers, diff, rules)));
  return {
    ...split,
    reaches,
    findings: findings.slice(0, MOST_FINDINGS),
    oldTests: { paths: [...restored], texts },
    guessed: fixtures,
    behaviour: changes.filter(({ path, projectPath }) => !restored.has(path) && !isProse(projectPath)),
  };
}

async function reachesOf(
  { store, fromTree }: Diff,
  { folder, config }: Part['rules'],
): Promise<Map<string, Reach>> {
  // Most of the settings files that are asked for are not there, which one look at the folder tells.
  let names: Promise<string[]> | undefined;
  const atTop = (): Promise<string[]> => (names ??= store.listDirectory(fromTree, folder));
  const texts = new Memo<string | null>(MOST_FILES);
  const read = (projectPath: string): Promise<string | null> =>
    texts.get(projectPath, async () => {
      const path = posix.join(folder, projectPath);
      if (!projectPath.includes('/') && !(await atTop()).includes(projectPath)) return null;
      return (await store.readFile(fromTree, path))?.content.toString() ?? null;
    });
  const reaches = new Map<string, Reach>();
  for (const { command } of config.checks) reaches.set(command, await reachOf(command, read));
  return reaches;
}

function joined(reaches: readonly Reach[]): Reach {
  return {
    words: new Set(reaches.flatMap(({ words }) => [...words])),
    files: new Set(reaches.flatMap(({ files }) => [...files])),
    runsCode: reaches.some(({ runsCode }) => runsCode),
    callsTestRunner: reaches.some(({ callsTestRunner }) => callsTestRunner),
  };
}
