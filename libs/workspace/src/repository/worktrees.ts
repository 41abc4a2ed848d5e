import path from 'node:path';
import { statIfPresent } from '../files/if-present';
import type { Git } from '../git';
import { readLineOrNull } from './files';
import { branchRef, textOrNull, userGit } from './user-git';

/** One of the user's checkouts: the main one or a linked one. */
export interface Worktree {
  readonly directory: string;
  readonly gitDirectory: string;
  /** Null on a detached HEAD. */
  readonly ref: string | null;
}

export interface Operation {
  readonly name: string;
  readonly abortCommand: string;
}

/** By the file that git keeps while each is under way. `git am` shares a folder with rebase, so it comes first. */
const OPERATIONS: Record<string, Operation> = {
  'rebase-apply/applying': { name: 'git am', abortCommand: 'git am --abort' },
  'rebase-apply': { name: 'rebase', abortCommand: 'git rebase --abort' },
  'rebase-merge': { name: 'rebase', abortCommand: 'git rebase --abort' },
  MERGE_HEAD: { name: 'merge', abortCommand: 'git merge --abort' },
  CHERRY_PICK_HEAD: { name: 'cherry-pick', abortCommand: 'git cherry-pick --abort' },
  REVERT_HEAD: { name: 'revert', abortCommand: 'git revert --abort' },
  sequencer: { name: 'cherry-pick or revert', abortCommand: 'git cherry-pick --quit' },
  BISECT_START: { name: 'bisect', abortCommand: 'git bisect reset' },
};

/** Leaves out a bare repository's own entry, and checkouts whose folder is gone. */
export async function listWorktrees(git: Git): Promise<Worktree[]> {
  const listing = await git.text(['worktree', 'list', '--porcelain', '-z']);
  const worktrees: Worktree[] = [];
  for (const record of listing.split('\0\0')) {
    const fields = record.split('\0');
    const valueOf = (name: string): string | undefined =>
      fields.find((field) => field.startsWith(`${name} `))?.slice(name.length + 1);
    const listed = valueOf('worktree');
    if (!listed || fields.includes('bare') || !(await statIfPresent(listed))) continue;
    const gitDirectory = await textOrNull(userGit(listed), ['rev-parse', '--absolute-git-dir']);
    if (gitDirectory === null || valueOf('prunable')) continue;
    // For a submodule or a separate git-dir, git lists the git-dir in place of the checkout.
    const directory = listed === gitDirectory ? await checkoutOf(git, gitDirectory) : listed;
    worktrees.push({ directory, gitDirectory, ref: valueOf('branch') ?? null });
  }
  return worktrees;
}

/** The checkouts that are on the branch, or that will return to it when a rebase or bisect ends. */
export async function worktreesUsing(git: Git, branch: string): Promise<Worktree[]> {
  const ref = branchRef(branch);
  const using: Worktree[] = [];
  for (const worktree of await listWorktrees(git)) {
    const alsoRebased = await readLineOrNull(path.join(worktree.gitDirectory, 'rebase-merge/update-refs'));
    const refs = [
      worktree.ref,
      await interruptedBranch(worktree.gitDirectory),
      ...(alsoRebased?.split('\n') ?? []),
    ];
    if (refs.includes(ref)) using.push(worktree);
  }
  return using;
}

/** The ref of the branch that a rebase or bisect left for a detached HEAD. */
export async function interruptedBranch(gitDirectory: string): Promise<string | null> {
  const read = (file: string): Promise<string | null> => readLineOrNull(path.join(gitDirectory, file));
  const rebased = (await read('rebase-merge/head-name')) ?? (await read('rebase-apply/head-name'));
  if (rebased?.startsWith('refs/')) return rebased;
  const bisected = await read('BISECT_START');
  return bisected && !/^[0-9a-f]{40,}$/.test(bisected) ? branchRef(bisected) : null;
}

export async function operationIn({ gitDirectory }: Worktree): Promise<Operation | null> {
  for (const [file, operation] of Object.entries(OPERATIONS)) {
    if (await statIfPresent(path.join(gitDirectory, file))) return operation;
  }
  return null;
}

async function checkoutOf(git: Git, gitDirectory: string): Promise<string> {
  const isOwn = (await git.text(['rev-parse', '--absolute-git-dir'])) === gitDirectory;
  return (isOwn ? git : userGit(gitDirectory)).text(['rev-parse', '--show-toplevel']);
}
