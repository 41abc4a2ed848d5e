import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ReceiptNotes } from '../receipts';
import { Remote } from './remote';

const folder = mkdtempSync(path.join(tmpdir(), 'remote-'));
afterAll(() => rmSync(folder, { recursive: true }));

function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

async function clonesOf(name: string, count: number) {
  const hosted = path.join(folder, name);
  git(folder, 'init', '--bare', hosted);
  const clones = [];
  for (let index = 0; index < count; index++) {
    const root = `${hosted}-${index}`;
    git(folder, 'clone', hosted, root);
    git(root, 'commit', '--allow-empty', '-m', `By ${index}`);
    clones.push({
      root,
      commit: git(root, 'rev-parse', 'HEAD'),
      remote: await Remote.forPushing(root, 'origin'),
    });
  }
  return { hosted, clones };
}

it('merges teammates’ receipts, also when they push at one moment', async () => {
  const { hosted, clones } = await clonesOf('receipts', 3);
  await Promise.all(
    clones.map(({ remote, commit }) => remote.shareReceipts({ commit, envelope: `of ${commit}` })),
  );
  for (const { commit } of clones) expect(await new ReceiptNotes(hosted).read(commit)).toBe(`of ${commit}`);
});

it('replaces only the commit that it was told of', async () => {
  const [ours, theirs] = (await clonesOf('branch', 2)).clones;
  expect(await theirs.remote.push(theirs.commit, 'work', null)).toBe('pushed');
  for (const expected of [undefined, null, ours.commit])
    expect(await ours.remote.push(ours.commit, 'work', expected)).toBe('moved');
  expect(await ours.remote.push(ours.commit, 'work', theirs.commit)).toBe('pushed');
});

it('goes by git’s own settings for a fork, and by ssh’s for an alias', async () => {
  const [{ root }] = (await clonesOf('fork', 1)).clones;
  writeFileSync(path.join(folder, 'ssh-config'), 'Host work\n  HostName git.example.com\n');
  git(root, 'config', 'core.sshCommand', `ssh -F ${path.join(folder, 'ssh-config')}`);
  git(root, 'remote', 'add', 'upstream', 'work:acme/shop.git');
  git(root, 'config', 'branch.main.remote', 'upstream');
  const { remote, pushTo } = await Remote.ofBranch(root, 'main');
  expect(pushTo).toBe('origin');
  expect((await Array.fromAsync(remote.addresses())).at(-1)).toEqual({
    origin: null,
    host: 'git.example.com',
    path: 'acme/shop',
  });
});
