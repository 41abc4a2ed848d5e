import type { Store } from './store';
import { fetchMain, type Files, temporaryStore, TestRepository } from './testing';
import type { MergeResult } from './types';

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

describe('the user’s merge settings', () => {
  const QUOTED = '<<<< HEAD\n====\n>>>> quoted\n1\n2\n3\n4\n';

  /** Merges main into a branch, once `script` has run on main. */
  async function merged(script: string, session: Files = {}): Promise<MergeResult & { a: string }> {
    const user = await TestRepository.create({ a: `${QUOTED}base\n`, gone: 'base\n' });
    user.sh('git switch -qc work');
    const ours = await user.commit({ a: `${QUOTED}session\n`, ...session });
    user.sh('git switch -q main');
    const theirs = await user.commit({ a: `${QUOTED}target\n`, gone: null });
    user.sh(script);
    const store = await temporaryStore(undefined, user);
    for (const commit of [ours, theirs]) await store.fetchCommit(user.directory, commit);
    const result = await store.merge({ base: `${theirs}^`, ours, theirs, branch: 'main' });
    return { ...result, a: (await store.readFile(result.tree, 'a')).content.toString().replace(QUOTED, '') };
  }
  const options = (text: string): string => `git config branch.main.mergeOptions '${text}'`;

  it.each([
    ['--no-ff -Xours', 'target\n'],
    ['-s recursive --strategy-option "theirs"', 'session\n'],
  ])('apply %s as on the target', async (text, a) => {
    expect(await merged(options(text))).toMatchObject({ a, conflicts: [], isSteered: true });
  });

  it('leave the conflicts that remain, whatever the session’s attributes say', async () => {
    const session = { '.gitattributes': '* merge=union\n', gone: 'edited\n' };
    expect(await merged(options('-X ignore-all-space'), session)).toMatchObject({
      a: '<<<<<<< session\nsession\n=======\ntarget\n>>>>>>> target\n',
      conflicts: [
        { path: 'a', hasMarkers: true },
        { path: 'gone', hasMarkers: false, blob: expect.any(String) },
      ],
    });
  });

  it('fill in a recorded resolution, for a person to accept', async () => {
    const script = `git config rerere.enabled true; git merge work || true
      git show main:a | sed s/target/both/ > a; git rerere; git merge --abort`;
    expect(await merged(script)).toMatchObject({
      a: 'both\n',
      conflicts: [{ path: 'a', hasMarkers: false }],
    });
  });

  it.each([options('-s ours'), options('-X subtree=lib'), 'git config pull.twohead ours'])(
    'refuse after %s, and name the setting',
    (script) => expect(merged(script)).rejects.toThrow(script.split(' ')[2]),
  );
});
