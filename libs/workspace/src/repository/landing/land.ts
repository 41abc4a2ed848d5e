import { setTimeout as delay } from 'node:timers/promises';
import { listOf, messageOf } from '@countersign/core';
import { type Git, GitError } from '../../git';
import { branchRef, tipOrNull, userGit } from '../user-git';
import { operationIn, type Worktree, worktreesUsing } from '../worktrees';
import { type Busy, busy, type Landing, type LandingResult } from './landing';
import { findOverlap } from './overlap';
import { putBack } from './put-back';
import { RefTransaction } from './ref-transaction';
import { type TreeChange, treeChanges } from './tree-changes';
import { UserIndex } from './user-index';

/** Editors and prompts take git's locks for a moment all the time. */
const RETRY_PAUSES_MS = [50, 100, 200, 400, 800];

/** An obstacle that may be gone in a moment. */
interface Contended {
  readonly outcome: 'contended';
  readonly result: Busy;
}

export async function land(git: Git, landing: Landing): Promise<LandingResult> {
  for (let tries = 0; ; tries++) {
    const attempt = await tryLanding(git, landing);
    if (attempt.outcome !== 'contended') return attempt;
    const pause = RETRY_PAUSES_MS[tries];
    if (pause === undefined) return attempt.result;
    await delay(pause);
  }
}

async function tryLanding(git: Git, landing: Landing): Promise<LandingResult | Contended> {
  const { branch, from } = landing;
  const [expected] = await worktreesUsing(git, branch);
  // From the checkout itself, git locks its HEAD too and writes that reflog.
  const transaction = new RefTransaction(expected ? userGit(expected.directory) : git, landing);
  try {
    const refusal = await transaction.refusal();
    if (refusal !== null) {
      if ((await tipOrNull(git, branch)) !== from) return { outcome: 'moved' };
      const result = busy(
        `Git would not move ${branch}: ${refusal.trim()}`,
        'Wait for the other git command to end, or clear the cause, then land again.',
      );
      return refusal.includes('.lock') ? { outcome: 'contended', result } : result;
    }

    const worktrees = await worktreesUsing(git, branch);
    const obstacle = await findObstacle(worktrees, branch);
    if (obstacle) return obstacle;
    const [worktree] = worktrees;
    if (worktree?.directory !== expected?.directory) {
      return {
        outcome: 'contended',
        result: busy(`Someone is switching to or from ${branch}.`, 'Land again.'),
      };
    }
    if (worktree) return await landInWorktree(worktree, landing, transaction);
    await transaction.commit();
    return { outcome: 'landed' };
  } finally {
    await transaction.close();
  }
}

async function findObstacle(worktrees: readonly Worktree[], branch: string): Promise<Busy | null> {
  for (const worktree of worktrees) {
    const operation = await operationIn(worktree);
    if (operation) {
      return busy(
        `A ${operation.name} is under way in ${worktree.directory}.`,
        `Finish it, or run \`${operation.abortCommand}\`, then land again.`,
      );
    }
  }
  if (worktrees.filter(({ ref }) => ref === branchRef(branch)).length < 2) return null;
  return busy(
    `${branch} is checked out in ${listOf(worktrees.map(({ directory }) => directory))}.`,
    'Switch all but one of them to another branch, then land again.',
  );
}

async function landInWorktree(
  worktree: Worktree,
  landing: Landing,
  transaction: RefTransaction,
): Promise<LandingResult | Contended> {
  const index = new UserIndex(worktree, landing);
  const changes = await treeChanges(index.git, landing.from, landing.to);
  let mayHaveWritten = false;
  try {
    await index.draft();
    const refusal = await refuseOverlap(index.git, landing, changes);
    if (refusal) return refusal;
    if (!(await index.lock()) || (await index.changedSinceDraft())) return indexHeld(index);

    mayHaveWritten = true;
    try {
      await index.git.text(readTree(landing));
      await index.publish();
      await transaction.commit();
      mayHaveWritten = false;
      return { outcome: 'landed' };
    } catch (error) {
      const hasLanded = (await tipOrNull(index.git, landing.branch)) === landing.to;
      if (!hasLanded) await putBack(index, landing.to, changes);
      mayHaveWritten = false;
      return hasLanded ? { outcome: 'landed' } : checkoutFailed(worktree.directory, error);
    }
  } finally {
    // When even putting back failed, the claim stays for recovery to find.
    if (!mayHaveWritten) await index.release();
  }
}

async function refuseOverlap(
  git: Git,
  landing: Landing,
  changes: readonly TreeChange[],
): Promise<Busy | null> {
  const paths = await findOverlap(git, landing.from, changes);
  if (paths.length > 0) return overlapping(git.directory, paths);

  // A dry run finds the rest: unresolved conflicts, and edits hidden by assume-unchanged.
  const { exitCode, stderr } = await git.attempt(readTree(landing, '--dry-run'));
  if (exitCode === 0) return null;
  const named = /Entry '(.*)' not uptodate/.exec(stderr)?.[1];
  return named ? overlapping(git.directory, [named]) : checkoutFailed(git.directory, stderr);
}

function readTree({ from, to }: Landing, ...options: string[]): string[] {
  return ['read-tree', '-m', '-u', '--no-recurse-submodules', ...options, from, to];
}

function overlapping(directory: string, paths: string[]): Busy {
  return busy(
    `Landing would overwrite your uncommitted work in ${directory}: ${listOf(paths)}.`,
    'Commit, stash or move those files, then land again.',
    paths,
  );
}

function indexHeld({ lockFile }: UserIndex): Contended {
  const result = busy(
    `Another git command holds ${lockFile}.`,
    'Wait for it to end, or delete that file if no git command is running, then land again.',
  );
  return { outcome: 'contended', result };
}

function checkoutFailed(directory: string, cause: unknown): Busy {
  const detail = cause instanceof GitError ? cause.stderr : messageOf(cause);
  return busy(`Git could not update ${directory}: ${detail.trim()}`, 'Clear that cause, then land again.');
}
