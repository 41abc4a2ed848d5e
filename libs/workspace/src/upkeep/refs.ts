import { SESSION_TRAILER } from '@countersign/core';
import { baseRef, type Store } from '../git';

/** The refs of the commits that were made to land a session, with that session's id. Bases are the user's own. */
export async function refsBySession(store: Store): Promise<Map<string, string>> {
  const format = `--format=%(refname) %(trailers:key=${SESSION_TRAILER},valueonly,separator=%x20)`;
  const listing = await store.git.text(['for-each-ref', format, 'refs/landings']);
  return new Map([...listing.matchAll(/^(\S+) .*?(\S+)$/gm)].map(([, ref = '', id = '']) => [ref, id]));
}

/** The commit of each ref of these kinds that builds on the commit, by ref. None when the store lacks that. */
export async function refsContaining(
  store: Store,
  commit: string,
  kinds: readonly string[],
): Promise<Map<string, string>> {
  const args = ['for-each-ref', '--format=%(refname) %(objectname)', `--contains=${commit}`, ...kinds];
  const listing = (await store.git.attempt(args)).stdout.toString();
  return new Map([...listing.matchAll(/^(\S+) (\S+)$/gm)].map(([, ref = '', id = '']) => [ref, id]));
}

/** The commits of the user's repository that a checkpoint builds on. */
export async function basesBelow(store: Store, checkpoint: string): Promise<string[]> {
  const listing = await store.git.text([
    'rev-list',
    '--boundary',
    checkpoint,
    '--not',
    `--glob=${baseRef('*')}`,
  ]);
  const commits = listing.split('\n').filter(Boolean);
  if (commits.length === 0) return [checkpoint];
  return commits.filter((line) => line.startsWith('-')).map((line) => line.slice(1));
}
