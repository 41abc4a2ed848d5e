import type { Store } from '../git';

/** The text files of a tree in which a name stands as a word. */
export async function filesMentioning(store: Store, tree: string, name: string): Promise<string[]> {
  const { stdout } = await store.git.attempt(['grep', '-I', '-l', '-z', '-w', '-F', '-e', name, tree, '--']);
  return stdout
    .toString()
    .split('\0')
    .slice(0, -1)
    .map((found) => found.slice(tree.length + 1));
}
