import { CountersignError } from '@countersign/core';
import type { Git, Store } from '../git';
import { importObjects, missingObjects } from './import-objects';
import { commitSigned } from './signing';
import { SYNCED, textOrNull } from './user-git';

export interface Identity {
  readonly name: string;
  readonly email: string;
}

export interface NewCommit {
  readonly store: Store;
  readonly tree: string;
  readonly parents: readonly string[];
  readonly message: string;
}

/** Null when the user has set none: git's guess from the host name does not count. */
export async function readIdentity(git: Git): Promise<Identity | null> {
  const ident = await textOrNull(git, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_AUTHOR_IDENT']);
  const [, name, email] = /^(.*) <(.*)>/.exec(ident ?? '') ?? [];
  return name && email ? { name, email } : null;
}

/** The commit is made in the user's repository, where their conditional includes apply, and copied back. */
export async function createCommit(git: Git, { store, tree, parents, message }: NewCommit): Promise<string> {
  if (!(await readIdentity(git))) {
    throw new CountersignError(
      'BAD_INPUT',
      `Git has no identity to commit under in ${git.directory}. Run \`git config --global user.name "NAME"\` ` +
        'and `git config --global user.email EMAIL`, then try again.',
    );
  }
  const commitTree = ['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), tree];

  // Git works out what a commit adds to its parents, but not what a tree does, so a draft stands in.
  const draft = await store.git.text([...commitTree, '-m', 'Draft']);
  const needed = (await missingObjects(git, store, draft)).filter((id) => id !== draft);
  await importObjects(git, store, needed);
  await store.lfs.handOver(draft);

  const args = [...SYNCED, ...commitTree];
  const input = `${message.trimEnd()}\n`;
  // Unlike `git commit`, commit-tree does not read this setting.
  const signs = (await git.text(['config', '--type=bool', '--default=false', 'commit.gpgSign'])) === 'true';
  const commit = signs
    ? await commitSigned(git, args, { message: input, scratchRoot: store.directory })
    : await git.text(args, { input });

  await store.objects.write(
    store.objects.identify('commit', await git.bytes(['cat-file', 'commit', commit])),
  );
  return commit;
}
