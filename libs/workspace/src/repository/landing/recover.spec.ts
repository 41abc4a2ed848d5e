import { chmodSync, rmSync } from 'node:fs';
import { TestRepository } from '../../git/testing';
import { Repository } from '../repository';
import { filesIn, leftovers, scene, stateOf, statusOf } from '../testing';
import type { Landing } from './landing';
import { UserIndex } from './user-index';

const START = { a: '1', b: '1', gone: '1', swap: '1', staged: '1', unstaged: '1' };
const CHANGE = { a: '2', b: '2', gone: null, 'new/file': '2', swap: null, 'swap/in': '2' };

type Step = (user: TestRepository, index: UserIndex, landing: Landing) => unknown;

/** What `land` does to the disk, in order. The ref's locks stay as they would if git were killed too. */
const STEPS: Record<string, Step> = {
  'recording the intent': () => undefined,
  'locking the ref': (user, _, { to }) =>
    user.write({ '.git/refs/heads/main.lock': `${to}\n`, '.git/HEAD.lock': '' }),
  'drafting the index': (_, index) => index.draft(),
  'locking the index': (_, index) => index.lock(),
  'writing some files': (user) => user.write({ gone: null, a: '2', b: null }),
  'writing all files': (_, index, { to }) => writeAll(index, to),
  'publishing the index': (_, index) => index.publish(),
};

async function writeAll(index: UserIndex, to: string): Promise<void> {
  await index.git.text([
    'restore',
    '--source',
    to,
    '--staged',
    '--worktree',
    'a',
    'b',
    'gone',
    'new',
    'swap',
  ]);
}

async function crashAfter(last: string) {
  const { user, repository, landing } = await scene(START, CHANGE);
  user.write({ staged: 'mine', unstaged: 'mine', untracked: 'mine' });
  await user.git.text(['add', 'staged']);
  const before = await stateOf(user);
  const index = new UserIndex(
    { directory: user.directory, gitDirectory: user.path('.git'), ref: null },
    landing,
  );
  for (const [name, step] of Object.entries(STEPS)) {
    await step(user, index, landing);
    if (name === last) break;
  }
  return { user, repository, landing, before };
}

describe('recovering a landing', () => {
  it.each(Object.keys(STEPS))('puts everything back after a crash that follows %s', async (step) => {
    const { user, repository, landing, before } = await crashAfter(step);
    expect(await repository.recoverLanding(landing)).toBe('not-landed');
    expect(await stateOf(user)).toEqual(before);
    expect(await repository.land(landing)).toEqual({ outcome: 'landed' });
  });

  // Git calls these from inside a real landing. A copy made then is the disk as a crash would leave it.
  it.each([
    ['the ref is locked', 'hooks/reference-transaction', '[ "$1" = prepared ]', 'not-landed'],
    ['files are being written', 'smudge', 'cat', 'not-landed'],
    ['the draft index is written', 'hooks/post-index-change', '[ "$1" = 1 ]', 'not-landed'],
    ['the ref has moved', 'hooks/reference-transaction', '[ "$1" = committed ]', 'landed'],
  ])('recovers a copy taken when %s', async (_, script, condition, outcome) => {
    const { user, repository, landing } = await scene(START, CHANGE);
    const copy = await TestRepository.create();
    copy.write({ '.git': null });
    user.write({ unstaged: 'mine', '.git/info/attributes': 'b filter=copy' });
    const before = await stateOf(user);
    user.write({
      [`.git/${script}`]: `#!/bin/sh\n${condition} && rm "$0" && cp -a . '${copy.directory}'\nexit 0\n`,
    });
    chmodSync(user.path(`.git/${script}`), 0o755);
    await user.git.text(['config', 'filter.copy.smudge', '.git/smudge']);
    await repository.land(landing);
    expect(leftovers(copy)).not.toEqual([]);

    expect(await Repository.at(copy.directory).recoverLanding(landing)).toBe(outcome);
    expect(await stateOf(copy)).toEqual(outcome === 'landed' ? await stateOf(user) : before);
  });

  it('finds it landed once the ref has moved, even under later commits', async () => {
    const { user, repository, landing } = await crashAfter('publishing the index');
    user.write({ '.git/refs/heads/main.lock': null, '.git/refs/heads/main': `${landing.to}\n` });
    expect(await repository.recoverLanding(landing)).toBe('landed');
    expect(leftovers(user)).toEqual([]);
    expect(await statusOf(user)).toEqual(['M  staged', ' M unstaged', '?? untracked']);

    await user.commit();
    expect(await repository.recoverLanding(landing)).toBe('landed');
  });

  it('keeps files that match neither tree, also after the user removed the lock', async () => {
    const { user, repository, landing } = await crashAfter('publishing the index');
    rmSync(user.path('.git/index.lock'));
    user.write({ a: 'edited since', 'new/file': 'edited since', gone: 'made since' });
    await repository.recoverLanding(landing);
    expect(filesIn(user.directory)).toMatchObject({
      a: 'edited since',
      'new/file': 'edited since',
      gone: 'made since',
      b: '1',
      swap: '1',
    });
    expect(await user.git.text(['diff', '--cached', '--name-only'])).toBe('staged');
  });

  it('changes nothing when the landing never wrote, though files look like its work', async () => {
    const { user, repository, landing } = await crashAfter('recording the intent');
    user.write({ a: '2', b: null });
    const before = await stateOf(user);
    expect(await repository.recoverLanding(landing)).toBe('not-landed');
    expect(await stateOf(user)).toEqual(before);
  });

  it("leaves other commands' locks", async () => {
    const { user, repository, landing } = await crashAfter('recording the intent');
    user.write({
      '.git/index.lock': '',
      '.git/HEAD.lock': '',
      '.git/refs/heads/main.lock': `${landing.from}\n`,
    });
    await repository.recoverLanding(landing);
    expect(leftovers(user).sort()).toEqual(['HEAD.lock', 'index.lock', 'refs/heads/main.lock']);
  });

  it("says what to do when another command's lock is in the way, and works afterwards", async () => {
    const { user, repository, landing, before } = await crashAfter('writing all files');
    user.write({ '.git/index.lock': null });
    user.write({ '.git/index.lock': '' });
    await expect(repository.recoverLanding(landing)).rejects.toThrow(/index\.lock\. Wait for it/);
    user.write({ '.git/index.lock': null });
    await repository.recoverLanding(landing);
    expect(await stateOf(user)).toEqual(before);
  });
});
