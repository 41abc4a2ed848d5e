import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { nullWhenMissing } from '../files/if-present';
import type { Store } from '../git';
import { GitFolder } from './git-folder';

/**
 * The repositories inside a workspace, ignored and bare ones too, with commits that neither their remotes nor the
 * store have. A bare one whose files are all `isRecorded`, as a test's fixture is, loses nothing.
 */
export async function nestedRepositoriesWithWork(
  store: Store,
  root: string,
  isRecorded: (file: string) => boolean,
): Promise<string[]> {
  const found: string[] = [];
  const visit = async (folder: string): Promise<void> => {
    const entries =
      (await readdir(path.join(root, folder), { withFileTypes: true }).catch(nullWhenMissing)) ?? [];
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (folder !== '' && ['HEAD', 'objects', 'refs'].every(has) && !isRecorded(`${folder}/HEAD`)) {
      if (await hasOwnCommits(store, new GitFolder(path.join(root, folder))))
        found.push(folder.replace(/\/\.git$/, ''));
      // It keeps the repositories of its own submodules there.
      return visit(`${folder}/modules`);
    }
    for (const entry of entries) {
      const inner = path.join(folder, entry.name);
      if (entry.isDirectory()) await visit(inner === '.git' ? '.git/modules' : inner);
    }
  };
  await visit('');
  return found;
}

async function hasOwnCommits(store: Store, own: GitFolder): Promise<boolean> {
  const { head, others, fetched } = await own.refs();
  // A clone's tags come with it, and need not be on any of its branches.
  const made = [...others].filter(([ref]) => fetched.length === 0 || !ref.startsWith('refs/tags/'));
  const tips = [head, ...made.map(([, id]) => id)].filter((id) => id !== undefined && !fetched.includes(id));
  if (tips.length === 0) return false;
  const input = [...tips, ...fetched.map((id) => `^${id}`), ''].join('\n');
  const args = ['rev-list', '--max-count=1', '--stdin', '--not', '--all'];
  const { exitCode, stdout } = await store.git.attempt(args, { ...own.borrowed, input });
  return exitCode !== 0 || stdout.length > 0;
}
