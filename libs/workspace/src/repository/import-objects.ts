import type { Git, Store } from '../git';
import { receiverOf } from '../git/packs';
import { SYNCED } from './user-git';

/** The objects of `commit` that the user's repository lacks, commit first. */
export async function missingObjects(git: Git, store: Store, commit: string): Promise<string[]> {
  const candidates = await store.git.text(['rev-parse', `${commit}^@`, '--glob=refs/bases/*']);
  const answers = await git.text(['cat-file', '--batch-check=^%(objectname)'], {
    input: `${candidates}\n`,
    env: { GIT_NO_LAZY_FETCH: '1' },
  });
  const shared = answers.split('\n').filter((answer) => answer.startsWith('^'));
  const listing = await store.git.text(['rev-list', '--objects', '--no-object-names', '--stdin'], {
    input: `${[commit, ...shared].join('\n')}\n`,
  });
  return listing.split('\n').filter(Boolean);
}

/** Copies objects as a pack. A fetch would also touch refs, FETCH_HEAD and the list of shallow commits. */
export async function importObjects(git: Git, store: Store, objects: readonly string[]): Promise<void> {
  if (objects.length === 0) return;
  const pack = await store.git.bytes(['pack-objects', '--quiet', '--stdout'], {
    input: `${objects.join('\n')}\n`,
  });
  await git.bytes([...SYNCED, ...receiverOf(pack)], { input: pack });
}
