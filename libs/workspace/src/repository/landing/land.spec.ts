import { chmodSync, rmSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { type Files, temporaryDirectory, testGit, TestRepository } from '../../git/testing';
import { Repository } from '../repository';
import { filesIn, leftovers, prepareLanding, scene, stateOf, statusOf } from '../testing';

const LANDED = { outcome: 'landed' };

describe('landing on a checked-out branch', () => {
  it('keeps staged, unstaged and untracked work, and the next commit does not revert it', async () => {
    const { user, repository, landing } = await scene(
      { a: '1', gone: '1', staged: '1', unstaged: '1' },
      { a: '2', gone: null, '資料/new.txt': 'new' },
    );
    user.write({ staged: 'mine', unstaged: 'mine', untracked: 'mine' });
    await user.git.text(['add', 'staged']);

    expect(await repository.land(landing)).toEqual(LANDED);

    expect(await repository.head('main')).toBe(landing.to);
    expect(filesIn(user.directory)).toEqual({
      a: '2',
      '資料/new.txt': 'new',
      staged: 'mine',
      unstaged: 'mine',
      untracked: 'mine',
    });
    expect(await statusOf(user)).toEqual(['M  staged', ' M unstaged', '?? untracked']);
    expect(leftovers(user)).toEqual([]);
    await user.git.text(['commit', '-m', 'Mine']);
    expect(await user.git.text(['diff', '--name-only', landing.to, 'HEAD'])).toBe('staged');
  });

  it.each<[string, Files, Files, string[]]>([
    ['an edited file', { a: '2', b: '2' }, { a: 'mine', b: 'mine' }, ['a', 'b']],
    ['a deleted file', { a: '2' }, { a: null }, ['a']],
    ['an edited file that it deletes', { a: null }, { a: 'mine' }, ['a']],
    ['an untracked file', { new: '2' }, { new: 'mine' }, ['new']],
    ['an ignored file', { 'x.log': '2' }, { 'x.log': 'mine' }, ['x.log']],
    ['an ignored file where it needs a folder', { 'x.log/a': '2' }, { 'x.log': 'mine' }, ['x.log']],
    [
      'an ignored file in a folder that becomes a file',
      { 'dir/': null, dir: '2' },
      { 'dir/x.log': 'mine' },
      ['dir/x.log'],
    ],
  ])('refuses to overwrite %s', async (_, change, work, paths) => {
    const { user, repository, landing } = await scene(
      { a: '1', b: '1', 'dir/c': '1', '.gitignore': '*.log' },
      change,
    );
    user.write(work);
    const before = await stateOf(user);

    expect(await repository.land(landing)).toMatchObject({ outcome: 'busy', paths });
    expect(await stateOf(user)).toEqual(before);
  });

  it('refuses staged work whose file was since put back', async () => {
    const { user, repository, landing } = await scene({ a: '1' }, { a: '2' });
    user.write({ a: 'mine' });
    await user.git.text(['add', 'a']);
    user.write({ a: '1' });
    expect(await repository.land(landing)).toMatchObject({ outcome: 'busy', paths: ['a'] });
  });

  it.each(['--assume-unchanged', '--skip-worktree'])('sees an edit hidden by %s', async (flag) => {
    const { user, repository, landing } = await scene({ a: '1' }, { a: '2' });
    await user.git.text(['update-index', flag, 'a']);
    user.write({ a: 'mine' });
    expect(await repository.land(landing)).toMatchObject({ outcome: 'busy', paths: ['a'] });
    expect(filesIn(user.directory)).toEqual({ a: 'mine' });
  });

  it('swaps files and folders, keeps modes, and ignores a mere change of time', async () => {
    const user = await TestRepository.create({ file: '1', 'dir/a': '1', 'run.sh': '1' });
    chmodSync(user.path('run.sh'), 0o755);
    await user.commit();
    const repository = Repository.at(user.directory);
    const landing = await prepareLanding(repository, {
      file: null,
      'file/a': '2',
      'dir/': null,
      dir: '2',
      'run.sh': '2',
    });
    utimesSync(user.path('run.sh'), 1, 1);

    expect(await repository.land(landing)).toEqual(LANDED);
    expect(filesIn(user.directory)).toEqual({ 'file/a': '2', dir: '2', 'run.sh': '2' });
    expect(statSync(user.path('run.sh')).mode & 0o100).toBe(0o100);
  });

  it.each([
    ['rebase', ['rebase', 'other']],
    ['rebase', ['rebase', '--apply', 'other']],
    ['merge', ['merge', 'other']],
    ['cherry-pick', ['cherry-pick', 'other']],
    ['bisect', ['bisect', 'start']],
  ])('waits for a %s (git %j)', async (name, command) => {
    const user = await TestRepository.create({ a: '1', b: '1' });
    await user.git.text(['switch', '-c', 'other']);
    await user.commit({ b: 'theirs' });
    await user.git.text(['switch', 'main']);
    await user.commit({ b: 'ours' });
    const repository = Repository.at(user.directory);
    const landing = await prepareLanding(repository, { a: '2' });
    await user.git.attempt(command);
    const before = await stateOf(user);

    expect(await repository.land(landing)).toMatchObject({
      outcome: 'busy',
      reason: expect.stringContaining(`A ${name} is under way`),
    });
    expect(await stateOf(user)).toEqual(before);
    expect(await repository.defaultBranch()).toBe('main');
  });

  it.each(['index.lock', 'refs/heads/main.lock'])("respects another command's %s", async (lock) => {
    const { user, repository, landing } = await scene({ a: '1' }, { a: '2' });
    user.write({ [`.git/${lock}`]: '' });
    expect(await repository.land(landing)).toMatchObject({
      outcome: 'busy',
      reason: expect.stringContaining(lock),
    });
    expect(leftovers(user)).toEqual([lock]);

    rmSync(user.path(`.git/${lock}`));
    expect(await repository.land(landing)).toEqual(LANDED);
  });

  it('reports a target that moved', async () => {
    const { user, repository, landing } = await scene({ a: '1' }, { a: '2' });
    await user.commit({ b: '1' });
    const before = await stateOf(user);
    expect(await repository.land(landing)).toEqual({ outcome: 'moved' });
    expect(await stateOf(user)).toEqual(before);
  });

  it('lets one of two racing landings win', async () => {
    const { user, repository, landing } = await scene({ a: '1' }, { a: '2' });
    const rival = await prepareLanding(repository, { a: '3' });
    const results = await Promise.all([repository.land(landing), repository.land(rival)]);
    expect(results.filter(({ outcome }) => outcome === 'landed')).toHaveLength(1);
    expect(await statusOf(user)).toEqual([]);
  });

  it('puts files back when a required filter, such as LFS, fails half-way', async () => {
    const { user, repository, landing } = await scene(
      { a: '1', '.gitattributes': '*.bin filter=large' },
      { a: '2', 'z.bin': 'pointer' },
    );
    await user.git.text(['config', 'filter.large.clean', 'cat']);
    await user.git.text(['config', 'filter.large.smudge', 'false']);
    await user.git.text(['config', 'filter.large.required', 'true']);
    const before = await stateOf(user);
    expect(await repository.land(landing)).toMatchObject({
      outcome: 'busy',
      reason: expect.stringContaining('z.bin'),
    });
    expect(await stateOf(user)).toEqual(before);
  });
});

describe('landing in other layouts', () => {
  it('moves only the ref when HEAD is detached', async () => {
    const { user, repository, landing } = await scene({ a: '1' }, { a: '2' });
    await user.git.text(['switch', '--detach']);
    user.write({ a: 'mine' });
    expect(await repository.land(landing)).toEqual(LANDED);
    expect(await user.git.text(['rev-parse', 'HEAD', 'main'])).toBe(`${landing.from}\n${landing.to}`);
    expect(filesIn(user.directory)).toEqual({ a: 'mine' });
  });

  it('updates the linked worktree that has the branch', async () => {
    const { user, repository, landing } = await scene({ a: '1' }, { a: '2' });
    const linked = path.join(temporaryDirectory(), 'linked');
    await user.git.text(['switch', '-c', 'other']);
    await user.git.text(['worktree', 'add', linked, 'main']);
    expect(await repository.land(landing)).toEqual(LANDED);
    expect([filesIn(linked), filesIn(user.directory)]).toEqual([{ a: '2' }, { a: '1' }]);
    expect(await testGit(linked).text(['status', '--porcelain'])).toBe('');
  });

  it.each([
    ['bare', ['--bare'], undefined],
    ['shallow', ['--depth=1'], '3'],
    ['separate git-dir', ['--separate-git-dir=elsewhere'], '3'],
  ])('lands in a %s clone', async (_, options, content) => {
    const origin = await TestRepository.create({ a: '1' });
    await origin.commit({ a: '2' });
    const parent = temporaryDirectory();
    const identity = ['-c', 'user.name=Test User', '-c', 'user.email=user@example.com'];
    await testGit(parent).text(['clone', ...identity, ...options, `file://${origin.directory}`, 'clone']);
    const { repository } = await Repository.discover(path.join(parent, 'clone'));
    const landing = await prepareLanding(repository, { a: '3' });

    expect(await repository.land(landing)).toEqual(LANDED);
    expect(await repository.head('main')).toBe(landing.to);
    expect((await repository.readWorkingFile('a'))?.toString()).toBe(content);
    await testGit(repository.root).text(['fsck', '--strict']);
  });

  it('lands in a SHA-256 repository', async () => {
    const user = await TestRepository.create({ a: '1' }, { objectFormat: 'sha256' });
    const repository = Repository.at(user.directory);
    expect(await repository.land(await prepareLanding(repository, { a: '2' }))).toEqual(LANDED);
    expect(filesIn(user.directory)).toEqual({ a: '2' });
  });

  it('lands beside a dirty submodule and inside it, and never replaces a nested repository', async () => {
    const library = await TestRepository.create({ lib: '1' });
    const user = await TestRepository.create({ a: '1' });
    await user.git.text(['-c', 'protocol.file.allow=always', 'submodule', 'add', library.directory, 'sub']);
    await user.commit();
    await user.git.text(['init', 'nested']);
    user.write({ 'sub/mine': 'mine' });
    const repository = Repository.at(user.directory);
    expect(await repository.land(await prepareLanding(repository, { a: '2' }))).toEqual(LANDED);
    expect(await repository.land(await prepareLanding(repository, { nested: '2' }))).toMatchObject({
      paths: ['nested/.git'],
    });

    const git = testGit(user.path('sub'));
    await git.text(['config', 'user.name', 'Test User']);
    await git.text(['config', 'user.email', 'user@example.com']);
    const { repository: submodule } = await Repository.discover(user.path('sub'));
    expect(await submodule.land(await prepareLanding(submodule, { lib: '2' }))).toEqual(LANDED);
    expect(filesIn(user.path('sub'))).toEqual({ lib: '2', mine: 'mine' });
  });
});
