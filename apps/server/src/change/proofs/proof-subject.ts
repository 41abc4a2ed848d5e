import { posix } from 'node:path';
import {
  proofCommand,
  requiresProof,
  splitChange,
  testCheckOf,
  type ProofChange,
  type SplitChange,
} from '@countersign/core';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { digest } from '../../platform/digest';
import type { Assessment, RequiredCheck } from '../gate/assessments.service';

/** What there is to prove about a session's present changes. */
export interface ProofSubject extends SplitChange {
  check: RequiredCheck | null;
  required: boolean;
}

export interface ProofRecipe {
  command: string;
  files: string[] | null;
  /** Names the base and the tests, so an edit to the source alone keeps the proof. No check has the same. */
  fingerprint: string;
}

export function subjectOf(
  { changeType }: SessionEntity,
  { project, rules, diff, checks }: Assessment,
): ProofSubject {
  const change = (path: string, isWritten: boolean): ProofChange => ({
    path,
    projectPath: posix.relative(`/${project.subdirectory}`, `/${path}`),
    isWritten,
  });
  const split = splitChange(
    rules.config,
    diff.files.flatMap(({ path, oldPath, oldBlob, newBlob }) => [
      ...(oldPath === null ? [] : [change(oldPath, false)]),
      change(path, newBlob !== null && newBlob !== oldBlob),
    ]),
  );
  const changedPaths = split.others.map(({ projectPath }) => projectPath);
  return {
    ...split,
    check: testCheckOf(checks.filter(({ kind }) => kind === 'CHECK')),
    required: requiresProof(rules.config, { changedPaths, changeType }),
  };
}

export function recipeOf(check: RequiredCheck, subject: ProofSubject, { diff }: Assessment): ProofRecipe {
  const { command, files } = proofCommand(
    check,
    subject.writtenTests.map(({ projectPath }) => projectPath),
  );
  const changed = new Map(diff.files.map((file) => [file.path, file]));
  const tests = subject.tests.flatMap(({ path }) => {
    const file = changed.get(path);
    return [path, file?.newMode ?? null, file?.newBlob ?? null];
  });
  return {
    command,
    files,
    fingerprint: digest('proof', check.fingerprint, command, diff.fromTree, ...tests),
  };
}
