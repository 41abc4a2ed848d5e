import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Git, Store } from '../../git';
import { FETCH } from '../../git/fetch';
import { textOrNull, userGit } from '../user-git';
import { worktreesUsing } from '../worktrees';
import type { Landing } from './landing';
import { isSubmodule, treeChanges } from './tree-changes';

/**
 * Moves the user's submodules along with a landing, or their next `git commit --all` would take the bump back.
 * One that they have edited or moved stays, as it does after `git pull`.
 */
export async function followSubmodules(git: Git, store: Store, { branch, from, to }: Landing): Promise<void> {
  if (!(await store.ruleFiles(to)).some((file) => file.path === '.gitmodules')) return;
  const [worktree] = await worktreesUsing(git, branch);
  if (!worktree) return;
  for (const { path: folder, before, after } of await treeChanges(git, from, to)) {
    const directory = path.join(worktree.directory, folder);
    if (!after || !isSubmodule(before) || !isSubmodule(after) || !existsSync(path.join(directory, '.git')))
      continue;
    const own = userGit(directory);
    if ((await textOrNull(own, ['rev-parse', 'HEAD'])) !== before?.id) continue;
    if ((await textOrNull(own, ['status', '--porcelain', '--untracked-files=no'])) !== '') continue;
    await own.attempt([...FETCH, '--no-auto-gc', store.directory, after.id]);
    await own.attempt(['checkout', '--quiet', '--no-overwrite-ignore', '--detach', after.id]);
  }
}
