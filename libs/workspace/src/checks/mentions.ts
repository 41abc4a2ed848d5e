import type { Store } from '../git';

/** The text files of a tree that match an extended POSIX pattern. */
export async function filesMentioning(store: Store, tree: string, pattern: string): Promise<string[]> {
  const { stdout } = await store.git.attempt(['grep', '-I', '-l', '-z', '-E', '-e', pattern, tree, '--']);
  return stdout
    .toString()
    .split('\0')
    .slice(0, -1)
    .map((found) => found.slice(tree.length + 1));
}
