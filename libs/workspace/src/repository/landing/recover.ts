import { rm } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import { statIfPresent } from '../../files/if-present';
import type { Git } from '../../git';
import { readLineOrNull } from '../files';
import { branchRef, commonDirectoryOf, tipOrNull, userGit } from '../user-git';
import { listWorktrees, type Worktree } from '../worktrees';
import type { Landing } from './landing';
import { putBack } from './put-back';
import { stagedPaths, type TreeChange, treeChanges } from './tree-changes';
import { UserIndex } from './user-index';

export async function recoverLanding(git: Git, landing: Landing): Promise<'landed' | 'not-landed'> {
  const ref = branchRef(landing.branch);
  const worktrees = await listWorktrees(git);
  await clearRefLocks(git, landing, worktrees);

  const tip = await tipOrNull(git, landing.branch);
  const landed =
    tip !== null && (await git.attempt(['merge-base', '--is-ancestor', landing.to, tip])).exitCode === 0;
  for (const worktree of worktrees) {
    if (!landed && tip !== null && worktree.ref === ref) await restore(worktree, landing, tip);
    await new UserIndex(worktree, landing).release();
  }
  return landed ? 'landed' : 'not-landed';
}

/** These are left only when git itself was killed. The branch's lock is ours when it names our commit. */
async function clearRefLocks(git: Git, landing: Landing, worktrees: readonly Worktree[]): Promise<void> {
  const ref = branchRef(landing.branch);
  const branchLock = path.join(await commonDirectoryOf(git), `${ref}.lock`);
  const holdsBranch = (await readLineOrNull(branchLock)) === landing.to;

  for (const worktree of worktrees.filter((candidate) => candidate.ref === ref)) {
    // HEAD's lock is empty. It is ours when it came with the branch's, or was there when we made our claim.
    const headLock = path.join(worktree.gitDirectory, 'HEAD.lock');
    const stats = await statIfPresent(headLock);
    const claimedAt = (await new UserIndex(worktree, landing).claimedAt()) ?? -Infinity;
    if (stats?.size === 0 && (holdsBranch || stats.mtimeMs <= claimedAt)) await rm(headLock, { force: true });
  }
  if (holdsBranch) await rm(branchLock, { force: true });
}

async function restore(worktree: Worktree, landing: Landing, tip: string): Promise<void> {
  const git = userGit(worktree.directory);
  const index = new UserIndex(worktree, landing);
  // The commit was never referenced, so git may have collected it during a long outage.
  if ((await git.attempt(['cat-file', '-e', landing.to])).exitCode !== 0) return;

  const committedSince = new Set((await treeChanges(git, landing.from, tip)).map((change) => change.path));
  const changes = (await treeChanges(git, landing.from, landing.to)).filter(
    (change) => !committedSince.has(change.path),
  );
  // Without a sign that the landing began to write, whatever is in the checkout is the user's.
  if ((await index.claimedAt()) === null && !(await isFullyStaged(git, landing.to, changes))) return;
  if (!(await index.lock())) {
    throw new CountersignError(
      'UNAVAILABLE',
      `An interrupted landing cannot be put back while another git command holds ${index.lockFile}. ` +
        'Wait for it to end, or delete that file if no git command is running, then try again.',
    );
  }
  await putBack(index, landing.to, changes);
}

/** A power cut can lose the claim and keep the index. */
async function isFullyStaged(git: Git, to: string, changes: readonly TreeChange[]): Promise<boolean> {
  const differing = new Set(await stagedPaths(git, to));
  return changes.length > 0 && changes.every((change) => !differing.has(change.path));
}
