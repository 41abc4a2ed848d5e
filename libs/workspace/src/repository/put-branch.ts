import { CountersignError } from '@countersign/core';
import type { Git, Store } from '../git';
import { importObjects, missingObjects } from './import-objects';
import { branchRef, SYNCED, tipOrNull } from './user-git';
import { worktreesUsing } from './worktrees';

export interface BranchUpdate {
  readonly store: Store;
  readonly branch: string;
  readonly commit: string;
  /** Null when the branch must not exist yet. */
  readonly expected: string | null;
}

export async function putBranch(git: Git, { store, branch, commit, expected }: BranchUpdate): Promise<void> {
  requireOwnBranch(branch);
  // A repeat after a crash finds its work done.
  if ((await tipOrNull(git, branch)) === commit) return;
  const [worktree] = await worktreesUsing(git, branch);
  if (worktree) {
    throw new CountersignError(
      'CONFLICT',
      `The branch ${branch} is checked out in ${worktree.directory}. Switch to another branch there, then try again.`,
    );
  }

  await importObjects(git, store, await missingObjects(git, store, commit));
  await store.lfs.handOver(commit);
  const update = [
    'update-ref',
    '--no-deref',
    '-m',
    'countersign: save',
    branchRef(branch),
    commit,
    expected ?? '',
  ];
  const { exitCode, stderr } = await git.attempt([...SYNCED, ...update]);
  if (exitCode === 0) return;
  if ((await tipOrNull(git, branch)) !== expected) throw movedByUser(branch);
  throw new CountersignError(
    'CONFLICT',
    `Git could not write the branch ${branch}: ${stderr.trim()}\nClear that obstacle, then try again.`,
  );
}

export function requireOwnBranch(branch: string): void {
  if (branch.startsWith('countersign/')) return;
  throw new CountersignError(
    'FORBIDDEN',
    `Only a landing may move ${branch}. Use a branch whose name starts with countersign/.`,
  );
}

export function movedByUser(branch: string): CountersignError {
  return new CountersignError(
    'CONFLICT',
    `The branch ${branch} is not where Countersign left it. Keep it under another name with \`git branch -m\`, then try again.`,
  );
}
