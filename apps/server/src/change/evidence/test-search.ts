import { posix } from 'node:path';
import {
  copiedFrom,
  isCode,
  isTestFile,
  languageOf,
  mayServeTests,
  mentionsOf,
  readsLikeTest,
  wordPattern,
  type Answer,
  type Finding,
  type ProofChange,
  type Reach,
} from '@countersign/core';
import { filesMentioning } from '@countersign/workspace';
import type { Diff } from '../diffs/diffs.service';
import type { Part } from '../gate/assessments.service';
import { sidesOf, versionsOf } from './file-texts';

const MOST_FILES = 2000;
const MOST_SEARCHES = 100;
const MOST_ANSWERS = 10;

type Rules = Part['rules'];

/** The changed files that seem to belong to the tests although their names do not say so. */
export async function fixturesAmong(
  changes: readonly ProofChange[],
  diff: Diff,
  rules: Rules,
  { words }: Reach,
): Promise<string[]> {
  const existed = new Set(
    diff.files.filter(({ oldBlob }) => oldBlob !== null).map(({ path, oldPath }) => oldPath ?? path),
  );
  const fixtures: string[] = [];
  let searchesLeft = MOST_SEARCHES;
  for (const { path, projectPath } of changes
    .filter((one) => existed.has(one.path) && !isTest(rules, one.path))
    .slice(0, MOST_FILES)) {
    const text = languageOf(path) ? ((await versionsOf(diff.store, sidesOf(path, diff))).before ?? '') : '';
    const isExpected = words.has(projectPath) && /expect|golden/i.test(projectPath);
    if (isExpected || (rules.config.tests === null && readsLikeTest(text))) fixtures.push(path);
    else if (mayServeTests(projectPath, text) && searchesLeft-- > 0) {
      const users = await usersOf(path, mentionsOf(projectPath), diff);
      if (users.length > 0 && users.every((user) => isTest(rules, user))) fixtures.push(path);
    }
  }
  return fixtures;
}

/** Those of the answers that a test of the base asks for. */
export async function copiedAnswers(
  answers: readonly Answer[],
  diff: Diff,
  rules: Rules,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const answer of answers.slice(0, MOST_ANSWERS)) {
    const users = await usersOf(answer.path, [wordPattern(answer.functionName)], diff);
    for (const path of users.filter((user) => isTest(rules, user)).slice(0, MOST_ANSWERS)) {
      const file = await diff.store.readFile(diff.fromTree, path);
      const finding = copiedFrom(path, file?.content.toString() ?? '', answer);
      if (!finding) continue;
      findings.push(finding);
      break;
    }
  }
  return findings;
}

/** The other code of the base that holds the first of the patterns that any does. */
async function usersOf(
  path: string,
  patterns: readonly string[],
  { store, fromTree }: Diff,
): Promise<string[]> {
  for (const pattern of patterns) {
    const users = (await filesMentioning(store, fromTree, pattern)).filter(
      (user) => user !== path && isCode(user),
    );
    if (users.length > 0) return users;
  }
  return [];
}

function isTest({ folder, config }: Rules, path: string): boolean {
  return isTestFile(config, posix.relative(`/${folder}`, `/${path}`));
}
