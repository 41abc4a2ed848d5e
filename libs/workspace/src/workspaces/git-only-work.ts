import type { Store } from '../git';
import type { GitFolder } from './git-folder';

const RAW = ['--raw', '--no-abbrev', '--no-renames'];
/** The new content of a file or link, in a line of `--raw`. */
const NEW_BLOB = /^:\d+ 1[02]\d{4} \w+ (\w+) /gm;

/**
 * The places in a workspace's own `.git` that hold what the store lacks. Commits on the checked-out branch
 * count only by their files, since many agents commit just what the checkpoints hold anyway.
 */
export async function gitOnlyWork(store: Store, own: GitFolder, baseCommit: string): Promise<string[]> {
  const blobsOf = async (...args: string[]): Promise<string[]> => {
    const changes = await store.git.text(args, own.borrowed);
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

  const missing = await store.missing([...places.values()].flat());
  return [...places].filter(([, ids]) => ids.some((id) => missing.has(id))).map(([place]) => place);
}
