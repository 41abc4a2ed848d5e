import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { itWith } from '@countersign/test-programs';
import { Source } from '../git/source';
import { fetchMain, temporaryDirectory, TestRepository, writeFiles } from '../git/testing';
import { Repository } from './repository';
import { checkpoint, prepareLanding, scene, stateOf } from './testing';

const failure = (code: string, text: string): unknown =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

describe('finding a repository', () => {
  it('gives the root and the folder below it, also in a linked worktree', async () => {
    const user = await TestRepository.create({ 'apps/web/a': '1' });
    const linked = path.join(temporaryDirectory(), 'linked');
    await user.git.text(['worktree', 'add', '-b', 'side', linked]);
    const { repository, subdirectory } = await Repository.discover(path.join(linked, 'apps/web'));
    expect([repository.root, subdirectory]).toEqual([linked, 'apps/web']);
    expect(await repository.commonDirectory()).toBe(user.path('.git'));
    expect(await repository.defaultBranch()).toBe('side');
  });

  it('says what is wrong with a folder', async () => {
    const folder = temporaryDirectory();
    await expect(Repository.discover(`${folder}/absent`)).rejects.toEqual(failure('NOT_FOUND', 'absent'));
    await expect(Repository.discover(folder)).rejects.toEqual(failure('BAD_INPUT', 'git init'));
  });

  (process.getuid?.() === 0 ? it : it.skip)("explains git's distrust of another user's folder", async () => {
    const user = await TestRepository.create();
    chownSync(user.directory, 65534, 65534);
    await expect(Repository.discover(user.directory)).rejects.toEqual(failure('FORBIDDEN', 'safe.directory'));
  });

  it('names a branch without a commit, and asks for one', async () => {
    const repository = Repository.at((await TestRepository.create(undefined, { branch: 'trunk' })).directory);
    expect(await repository.defaultBranch()).toBe('trunk');
    await expect(repository.head('trunk')).rejects.toEqual(failure('NOT_FOUND', 'first commit'));
  });

  it('finds the main branch from a detached HEAD, or asks for it', async () => {
    const user = await TestRepository.create({ a: '1' });
    const repository = Repository.at(user.directory);
    await user.git.text(['branch', 'feature']);
    await user.git.text(['switch', '--detach']);
    expect(await repository.defaultBranch()).toBe('main');
    await user.git.text(['branch', '-m', 'main', 'other']);
    await expect(repository.defaultBranch()).rejects.toEqual(failure('BAD_INPUT', 'git switch'));
  });
});

describe('reading', () => {
  it('reads ignore rules, hooks and working files as git would', async () => {
    const user = await TestRepository.create({ a: '1' });
    const repository = Repository.at(user.directory);
    writeFiles(process.env['HOME'] ?? '', { '.config/git/ignore': '*.global' });
    user.write({ '.git/info/exclude': '*.local', a: 'mine' });
    expect((await new Source(user.path('.git')).config()).rules.ignored).toBe('*.global\n*.local\n');
    expect((await repository.readWorkingFile('a'))?.toString()).toBe('mine');
    expect(await repository.readWorkingFile('absent')).toBeNull();
    expect(await repository.hooks()).toEqual({ directory: user.path('.git/hooks'), configuredPath: null });
    await user.git.text(['config', 'core.hooksPath', '.husky/_']);
    expect(await repository.hooks()).toEqual({
      directory: user.path('.husky/_'),
      configuredPath: '.husky/_',
    });
  });

  it('takes no lock while the user commits 100 times', async () => {
    const { user, repository, landing } = await scene({ a: '0' }, { b: '1' });
    const progress = { committing: true };
    const commits = (async () => {
      for (let count = 1; count <= 100; count++) {
        user.write({ a: String(count) });
        await user.git.text(['commit', '--quiet', '--all', '-m', 'Mine']);
      }
    })().finally(() => (progress.committing = false));
    while (progress.committing) {
      await Promise.all([repository.head('main'), fetchMain(landing.store, user.directory)]);
    }
    await commits;
    expect(await user.git.text(['rev-list', '--count', 'main'])).toBe('101');
  });
});

describe('creating a commit', () => {
  it('commits as the user into both repositories, and changes nothing else', async () => {
    const user = await TestRepository.create({ a: '1' });
    const before = await stateOf(user);
    const many = Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`many/${n}`, `${n}`]));
    const { store, to } = await prepareLanding(Repository.at(user.directory), many);

    expect(await user.git.text(['log', '-1', '--format=%an <%ae> %cn: %s', to])).toBe(
      'Test User <user@example.com> Test User: Land',
    );
    expect(await user.git.text(['show', `${to}:many/7`])).toBe('7');
    expect(await store.git.text(['cat-file', '-t', to])).toBe('commit');
    expect(await stateOf(user)).toEqual(before);
    expect(existsSync(user.path('.git/FETCH_HEAD'))).toBe(false);
  });

  it('asks for an identity', async () => {
    const user = await TestRepository.create({ a: '1' });
    const repository = Repository.at(user.directory);
    expect(await repository.identity()).toEqual({ name: 'Test User', email: 'user@example.com' });
    await user.git.text(['config', '--unset', 'user.name']);
    expect(await repository.identity()).toBeNull();
    await expect(prepareLanding(repository, { a: '2' })).rejects.toEqual(failure('BAD_INPUT', 'user.name'));
  });

  async function signingUser(passphrase: string): Promise<TestRepository> {
    const user = await TestRepository.create({ a: '1' });
    const key = user.path('.git/key');
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', passphrase, '-f', key]);
    user.write({ '.git/signers': `user@example.com ${readFileSync(`${key}.pub`, 'utf8')}` });
    await user.git.text(['config', 'gpg.format', 'ssh']);
    await user.git.text(['config', 'gpg.ssh.allowedSignersFile', user.path('.git/signers')]);
    await user.git.text(['config', 'user.signingKey', key]);
    await user.git.text(['config', 'commit.gpgSign', 'true']);
    return user;
  }

  itWith('ssh-keygen')("signs with the user's SSH key", async () => {
    const user = await signingUser('');
    const { to } = await prepareLanding(Repository.at(user.directory), { a: '2' });
    expect(await user.git.text(['log', '-1', '--format=%G?', to])).toBe('G');
  });

  itWith('ssh-keygen')('fails, and does not prompt, when the key needs a passphrase', async () => {
    const user = await signingUser('a test passphrase');
    await expect(prepareLanding(Repository.at(user.directory), { a: '2' })).rejects.toEqual(
      failure('UNAVAILABLE', 'ssh-add'),
    );
  });
});

describe('putting a branch', () => {
  it('swaps only from the expected commit, and never under a checkout', async () => {
    const { user, repository, landing } = await scene({ a: '1' }, { a: '2' });
    const { store } = landing;
    const branch = 'countersign/abc';
    const first = await checkpoint(store, landing.from, { b: '1' });
    const second = await checkpoint(store, first, { b: '2' });

    await repository.putBranch({ store, branch, commit: first, expected: null });
    await expect(repository.putBranch({ store, branch, commit: second, expected: null })).rejects.toEqual(
      failure('CONFLICT', 'not where'),
    );
    await repository.putBranch({ store, branch, commit: second, expected: first });
    expect(await user.git.text(['show', `${branch}:b`])).toBe('2');

    await user.git.text(['switch', branch]);
    await expect(repository.putBranch({ store, branch, commit: first, expected: second })).rejects.toEqual(
      failure('CONFLICT', 'checked out'),
    );
    await expect(
      repository.putBranch({ store, branch: 'main', commit: first, expected: landing.from }),
    ).rejects.toEqual(failure('FORBIDDEN', 'landing'));
  });
});
