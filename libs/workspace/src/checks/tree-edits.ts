import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Store, TreeFile } from '../git';
import { toRawPath } from '../git/raw-path';

/** Writes `tree` without the files in `remove` and with those in `add`. */
export async function editTree(
  store: Store,
  tree: string,
  { remove, add }: { remove: readonly TreeFile[]; add: readonly TreeFile[] },
): Promise<string> {
  if (remove.length + add.length === 0) return tree;
  const entries = [...remove.map((file) => ({ ...file, mode: '0' })), ...add];
  const input = entries.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join('');
  const scratch = await mkdtemp(join(tmpdir(), 'countersign-index-'));
  try {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    await store.git.bytes(['read-tree', tree], { env });
    await store.git.bytes(['update-index', '-z', '--index-info'], { env, input });
    return await store.git.text(['write-tree'], { env });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Writes `tree` with the given paths as `source` has them, or lacks them. */
export async function overlayTree(
  store: Store,
  tree: string,
  source: string,
  paths: readonly string[],
): Promise<string> {
  const wanted = new Set(paths);
  const filesOf = async (one: string): Promise<TreeFile[]> =>
    (await store.listFiles(one)).filter(({ path }) => wanted.has(path));
  return editTree(store, tree, { remove: await filesOf(tree), add: await filesOf(source) });
}

/** Writes `tree` with other text in some of its files. */
export async function rewriteTree(
  store: Store,
  tree: string,
  texts: ReadonlyMap<string, string>,
): Promise<string> {
  const blobs = [...texts].map(
    ([path, text]) => [toRawPath(path), store.objects.identify('blob', Buffer.from(text))] as const,
  );
  const present = await store.trees.find(
    tree,
    blobs.map(([path]) => path),
  );
  const entries = blobs.map(
    ([path, { id }]) => [path, { id, mode: present.get(path)?.mode ?? '100644' }] as const,
  );
  const edited = await store.trees.edit(tree, new Map(entries));
  await Promise.all(
    [...blobs.map(([, blob]) => blob), ...edited.created].map((object) => store.objects.write(object)),
  );
  return edited.tree;
}
