import { rmSync } from 'node:fs';
import path from 'node:path';
import { Store } from './store';
import { fetchMain, temporaryDirectory, temporaryStore, testGit, TestRepository } from './testing';

describe('Store', () => {
  it('keeps every base after the branch is rewritten and the source is gone', async () => {
    const repository = await TestRepository.create({ a: 'first' });
    const store = await temporaryStore();
    const first = await fetchMain(store, repository.directory);
    repository.write({ a: 'second' });
    await repository.git.text(['commit', '--all', '--amend', '-m', 'Again']);
    const second = await fetchMain(store, repository.directory);
    rmSync(repository.directory, { recursive: true });
    await store.git.text(['gc', '--prune=now']);

    expect((await store.readFile(first, 'a'))?.content.toString()).toBe('first');
    expect((await store.readFile(second, 'a'))?.content.toString()).toBe('second');
  });

  it('is opened and fetched by several callers while the user commits 100 times', async () => {
    const repository = await TestRepository.create({ a: '0' });
    const directory = path.join(temporaryDirectory(), 'store.git');
    const stores = await Promise.all([Store.open(directory), Store.open(directory)]);
    let committing = true;
    const user = async (): Promise<void> => {
      for (let count = 1; count <= 100; count++) await repository.commit({ a: String(count) });
    };
    const session = async (store: Store): Promise<string> => {
      while (committing) await fetchMain(store, repository.directory);
      return fetchMain(store, repository.directory);
    };
    const [, ...tips] = await Promise.all([
      user().finally(() => (committing = false)),
      ...stores.map(session),
    ]);

    const head = await repository.git.text(['rev-parse', 'HEAD']);
    expect(tips).toEqual([head, head]);
  });

  it('fetches from a shallow clone with a detached HEAD', async () => {
    const origin = await TestRepository.create({ a: '1' });
    const tip = await origin.commit({ a: '2' });
    const clone = temporaryDirectory();
    await origin.git.text(['clone', '--depth=1', `file://${origin.directory}`, clone]);
    await testGit(clone).text(['checkout', '--detach']);
    const store = await temporaryStore();

    expect(await fetchMain(store, clone)).toBe(tip);
    expect(await store.git.text(['rev-list', tip])).toBe(tip);
  });

  it('reads files and folders by their literal names', async () => {
    const repository = await TestRepository.create({ '*': 'star', 'a b/資料.txt': 'x', 'a b/c/d': 'y' });
    const store = await temporaryStore();
    const commit = await fetchMain(store, repository.directory);

    expect((await store.readFile(commit, '*'))?.content.toString()).toBe('star');
    for (const file of ['a b', 'a b/', 'missing', '../x', ''])
      expect(await store.readFile(commit, file)).toBeNull();
    expect(await store.listDirectory(commit, '')).toEqual(['*', 'a b']);
    expect(await store.listDirectory(commit, 'a b')).toEqual(['c', '資料.txt']);
    expect(await store.listDirectory(commit, 'missing')).toEqual([]);
    expect((await store.listFiles(commit)).map((file) => file.path)).toEqual([
      '*',
      'a b/c/d',
      'a b/資料.txt',
    ]);
  });

  it('commits under its own identity, and keeps the commit on a ref', async () => {
    const repository = await TestRepository.create({ a: '1' });
    const store = await temporaryStore();
    const base = await fetchMain(store, repository.directory);
    const commit = await store.commitTree({
      tree: await store.treeOf(base),
      parents: [base],
      message: 'A\0B',
    });
    await store.keep('refs/checkpoints/1', commit);

    const log = await store.git.text(['log', '-1', '--format=%an %P %s', 'refs/checkpoints/1']);
    expect(log).toBe(`Countersign ${base} AB`);
    await expect(store.treeOf('1'.repeat(40))).rejects.toMatchObject({ code: 'NOT_FOUND' });
  });
});
