import { posix } from 'node:path';
import {
  changedCheckConfig,
  importsTestRunner,
  isCode,
  isProse,
  isTestFile,
  languageOf,
  mayHoldConfig,
  mayServeTests,
  mentionOf,
  reachOf,
  splitChange,
  withConfigOf,
  withOldInlineTests,
  type Finding,
  type ProofChange,
  type Reach,
  type SplitChange,
} from '@countersign/core';
import { filesMentioning } from '@countersign/workspace';
import type { Diff } from '../diffs/diffs.service';
import type { Part } from '../gate/assessments.service';
import { versionsOf, type Sides } from './file-texts';
import { syntax } from './syntax';

const MOST_CONFIG_FILES = 2000;
const MOST_CONFIG_FINDINGS = 30;
const MOST_SEARCHES = 30;

/** What the files of one part of a change are to its checks. */
export interface Survey extends SplitChange {
  /** By the check's command, as the base has what that calls. */
  reaches: ReadonlyMap<string, Reach>;
  findings: Finding[];
  /** What puts the base's tests back: paths to restore, and files that get only some of their old text. */
  oldTests: { paths: string[]; texts: Map<string, string> };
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
    .slice(0, MOST_CONFIG_FILES)) {
    const config = { ...change, ...(await versionsOf(diff.store, sidesOf(change.path, diff))) };
    const found = changedCheckConfig(config, tooling);
    if (found.length === 0) continue;
    findings.push(...found);
    const text = withConfigOf(config, tooling);
    if (text === null || text === config.before) restored.add(change.path);
    else texts.set(change.path, text);
  }
  for (const { path } of split.others
    .filter((other) => languageOf(other.path)?.inlineTests !== undefined)
    .slice(0, MOST_CONFIG_FILES)) {
    const { before, after } = await versionsOf(diff.store, sidesOf(path, diff));
    const text =
      before !== null && after !== null && (await withOldInlineTests(syntax, path, { before, after }));
    if (text) texts.set(path, text);
  }
  return {
    ...split,
    reaches,
    findings: findings.slice(0, MOST_CONFIG_FINDINGS),
    oldTests: { paths: [...restored], texts },
    behaviour: changes.filter(({ path, projectPath }) => !restored.has(path) && !isProse(projectPath)),
  };
}

/** What stood and stands at one path. To its two paths, a rename is a deletion and an addition. */
function sidesOf(path: string, { files }: Diff): Sides {
  const now = files.find((file) => file.path === path);
  const old = now?.oldPath === null ? now : files.find((file) => file.oldPath === path);
  return {
    oldBlob: old?.oldBlob ?? null,
    oldMode: old?.oldMode ?? null,
    newBlob: now?.newBlob ?? null,
    newMode: now?.newMode ?? null,
  };
}

async function reachesOf(
  { store, fromTree }: Diff,
  { folder, config }: Part['rules'],
): Promise<Map<string, Reach>> {
  const known = new Map<string, Promise<string | null>>();
  const read = (projectPath: string): Promise<string | null> => {
    const text =
      known.get(projectPath) ??
      store
        .readFile(fromTree, posix.join(folder, projectPath))
        .then((file) => file?.content.toString() ?? null);
    known.set(projectPath, text);
    return text;
  };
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

/** The changed files that belong to the tests although their names do not say so. */
async function fixturesAmong(
  changes: readonly ProofChange[],
  diff: Diff,
  { folder, config }: Part['rules'],
  { words }: Reach,
): Promise<string[]> {
  const isTest = (path: string): boolean => isTestFile(config, posix.relative(`/${folder}`, `/${path}`));
  const existed = new Set(
    diff.files.filter(({ oldBlob }) => oldBlob !== null).map(({ path, oldPath }) => oldPath ?? path),
  );
  const fixtures: string[] = [];
  for (const { path, projectPath } of changes
    .filter((one) => existed.has(one.path) && !isTest(one.path))
    .slice(0, MOST_SEARCHES)) {
    const text = languageOf(path) ? ((await versionsOf(diff.store, sidesOf(path, diff))).before ?? '') : '';
    const isExpected = words.has(projectPath) && /expect|golden/i.test(projectPath);
    if (isExpected || (config.tests === null && importsTestRunner(text))) fixtures.push(path);
    else if (mayServeTests(projectPath, text)) {
      const users = (await filesMentioning(diff.store, diff.fromTree, mentionOf(path))).filter(
        (user) => user !== path && isCode(user),
      );
      if (users.length > 0 && users.every(isTest)) fixtures.push(path);
    }
  }
  return fixtures;
}
