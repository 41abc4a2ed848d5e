import { proofCommand, requiresProof, splitChange, testCheckOf, type SplitChange } from '@countersign/core';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { digest } from '../../platform/digest';
import type { Assessment, Part, RequiredCheck } from '../gate/assessments.service';

/** What there is to prove about one part of a session's present changes. */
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
  { diff, checks }: Assessment,
  part: Part,
): ProofSubject {
  const { rules, paths } = part;
  const written = new Set(
    diff.files
      .filter(({ oldBlob, newBlob }) => newBlob !== null && newBlob !== oldBlob)
      .map(({ path }) => path),
  );
  const split = splitChange(
    rules.config,
    paths.map((changed) => ({ ...changed, isWritten: written.has(changed.path) })),
  );
  const changedPaths = split.others.map(({ projectPath }) => projectPath);
  return {
    ...split,
    check: testCheckOf(checks.filter((check) => check.kind === 'CHECK' && check.rules === rules)),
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
