import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { temporaryDirectory } from '../git/testing';
import { PreparedCheckout } from './prepared-checkout';
import { TestSession } from './testing';
import { Workspace } from './workspace';

async function setUp(minFiles = 1) {
  const source = await TestSession.create({ 'a.txt': 'a\n', 'gone.txt': 'gone\n', 'same.txt': 'same\n' });
  const directory = path.join(temporaryDirectory(), 'prepared');
  const failures = [];
  const { store } = source;
  const prepared = new PreparedCheckout({ store, directory, minFiles, onFailure: (e) => failures.push(e) });
  const start = () => {
    const home = temporaryDirectory();
    return Workspace.open({
      store,
      prepared,
      directory: path.join(home, 'workspace'),
      stateDirectory: path.join(home, 'state'),
      subdirectory: '',
      checkpoint: source.checkpoint,
      baseCommit: source.checkpoint.commit,
      excluded: [],
      maxNewFileBytes: 1000,
    });
  };
  const treeOf = async (workspace) =>
    (await workspace.snapshot({ parent: source.checkpoint, message: 'Look' })).tree;
  return { source, prepared, directory, failures, start, treeOf };
}

const inodeIn = (folder) => statSync(path.join(folder, 'same.txt')).ino;

it('becomes one workspace only, at the tree that is wanted by then', async () => {
  const { source, prepared, directory, failures, start, treeOf } = await setUp();
  const first = await start();
  writeFileSync(path.join(first.directory, 'used.txt'), 'used\n');
  await prepared.idle();
  const inode = inodeIn(path.join(directory, 'files'));
  const moved = await source.commit({ 'a.txt': 'b\n', 'gone.txt': null, 'new/file.txt': 'new\n' });

  const workspaces = await Promise.all([start(), start()]);
  expect(workspaces.filter((one) => inodeIn(one.directory) === inode)).toHaveLength(1);
  for (const workspace of workspaces) expect(await treeOf(workspace)).toBe(moved.tree);
  await prepared.discard();
  expect(existsSync(directory)).toBe(false);
  expect(failures).toEqual([]);
});

it('ignores what a crash left, and does without files that have gone', async () => {
  const { source, prepared, directory, failures, start, treeOf } = await setUp();
  mkdirSync(path.join(directory, 'files'), { recursive: true });
  writeFileSync(path.join(directory, 'files/left.txt'), 'left\n');
  expect(await treeOf(await start())).toBe(source.start.tree);
  await prepared.idle();
  expect(existsSync(path.join(directory, 'files/left.txt'))).toBe(false);

  rmSync(path.join(directory, 'files'), { recursive: true });
  expect(await treeOf(await start())).toBe(source.start.tree);
  expect(failures).toMatchObject([{ code: 'ENOENT' }]);
  await prepared.discard();
});

it('is not made for a small repository', async () => {
  const { prepared, directory, start } = await setUp(4);
  await start();
  await prepared.idle();
  expect(existsSync(directory)).toBe(false);
});
