import path from 'node:path';
import type { Store } from '../git';
import { type DisposableGit, quote } from './disposable-git';

const RAW = ['--raw', '--no-abbrev', '--no-renames'];
/** The new content of a file or link, in a line of `--raw`. */
const NEW_BLOB = /^:\d+ 1[02]\d{4} \w+ (\w+) /gm;
/** An agent may have left a pipe where git expects a file. */
const TIMEOUT_MS = 60_000;

/**
 * The places in a workspace's own `.git` that hold what the store lacks. Commits on the checked-out branch
 * count only by their files, since many agents commit just what the checkpoints hold anyway.
 */
export async function gitOnlyWork(store: Store, own: DisposableGit, baseCommit: string): Promise<string[]> {
  const env = {
    GIT_ALTERNATE_OBJECT_DIRECTORIES: quote(path.join(own.directory, 'objects')),
    GIT_INDEX_FILE: path.join(own.directory, 'index'),
  };
  const blobsOf = async (...args: string[]): Promise<string[]> => {
    const changes = await store.git.text(args, { env, timeoutMs: TIMEOUT_MS });
    return [...changes.matchAll(NEW_BLOB)].map(([, blob = '']) => blob);
  };
  const { head, others } = await own.refs();
  const places = new Map([...others].map(([ref, id]) => [ref, [id]]));
  if (head !== undefined)
    places.set(
      'the commits of HEAD',
      await blobsOf('log', '--format=', '-m', ...RAW, head, `^${baseCommit}`),
    );
  places.set(
    'the index',
    await blobsOf('diff-index', '--cached', '--ita-invisible-in-index', ...RAW, baseCommit),
  );

  const input = [...places.values()]
    .flat()
    .map((id) => `${id}\n`)
    .join('');
  const answers = new Set((await store.git.text(['cat-file', '--batch-check'], { input })).split('\n'));
  return [...places]
    .filter(([, ids]) => ids.some((id) => answers.has(`${id} missing`)))
    .map(([place]) => place);
}
