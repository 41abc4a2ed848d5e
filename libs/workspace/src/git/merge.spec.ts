import type { Store } from './store';
import { fetchMain, type Files, temporaryStore, TestRepository } from './testing';

const TEXT = Array.from({ length: 50 }, (_, index) => `line ${index + 1}\n`).join('');

/** Commits each version on top of the one before, so history never suggests the base that a test names. */
async function history(): Promise<{ store: Store; version: (files: Files) => Promise<string> }> {
  const [repository, store] = await Promise.all([TestRepository.create(), temporaryStore()]);
  const version = async (files: Files): Promise<string> => {
    await repository.commit(files);
    return fetchMain(store, repository.directory);
  };
  return { store, version };
}

describe('merging', () => {
  it('keeps edits to line 1 and line 50, against exactly the given base', async () => {
    const { store, version } = await history();
    const { tree, conflicts } = await store.merge({
      base: await version({ a: TEXT }),
      ours: await version({ a: TEXT.replace('line 1', 'first') }),
      theirs: await version({ a: TEXT.replace('line 50', 'last') }),
    });

    expect(conflicts).toEqual([]);
    const merged = (await store.readFile(tree, 'a'))?.content.toString();
    expect(merged).toBe(TEXT.replace('line 1', 'first').replace('line 50', 'last'));
  });

  it('labels a conflict, which stays unresolved until its markers are gone', async () => {
    const { store, version } = await history();
    const { tree, conflicts } = await store.merge({
      base: await version({ a: 'base\n' }),
      ours: await version({ a: 'ours\n' }),
      theirs: await version({ a: 'theirs\n' }),
    });
    const marked = '<<<<<<< session\nours\n=======\ntheirs\n>>>>>>> target\n';

    expect((await store.readFile(tree, 'a'))?.content.toString()).toBe(marked);
    expect(conflicts).toMatchObject([{ path: 'a', hasMarkers: true }]);
    expect(await store.unresolved(conflicts, await version({ a: `${marked}more\n` }))).toEqual(conflicts);
    expect(await store.unresolved(conflicts, await version({ a: 'both\n=======\n' }))).toEqual(conflicts);
    expect(await store.unresolved(conflicts, await version({ a: 'both\n' }))).toEqual([]);
  });

  it('holds a conflict without markers open until the file changes', async () => {
    const { store, version } = await history();
    const { tree, conflicts } = await store.merge({
      base: await version({ binary: '\0base', deleted: 'base' }),
      ours: await version({ binary: '\0ours', deleted: 'ours' }),
      theirs: await version({ binary: '\0theirs', deleted: null }),
    });

    expect(conflicts).toMatchObject([
      { path: 'binary', hasMarkers: false },
      { path: 'deleted', hasMarkers: false },
    ]);
    expect(await store.unresolved(conflicts, tree)).toEqual(conflicts);
    expect(await store.unresolved(conflicts, await version({ binary: '\0ours' }))).toEqual([conflicts[0]]);
  });
});
