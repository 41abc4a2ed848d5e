import { chmodSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { fetchMain } from '../git/testing';
import { TestSession } from './testing';

describe('moving to another snapshot', () => {
  it('restores bytes, modes and links', async () => {
    const session = await TestSession.create({ '資料.txt': 'a\r\n', run: 'sh' });
    chmodSync(session.path('run'), 0o755);
    symlinkSync('run', session.path('link'));
    const earlier = await session.snapshot();
    session.write({ '資料.txt': 'b', run: null, link: null, 'new/file': 'x' });
    await session.restore(earlier);

    expect([session.read('資料.txt'), session.read('new')]).toEqual(['a\r\n', null]);
    expect(statSync(session.path('run')).mode & 0o100).toBe(0o100);
    expect(readlinkSync(session.path('link'))).toBe('run');
  });

  it('spares ignored and oversized files', async () => {
    const session = await TestSession.create({ a: '1' }, { maxNewFileBytes: 10 });
    session.write({ '.gitignore': 'data/\n', 'data/rows': 'rows', big: 'x'.repeat(11) });
    await session.restore(session.start);
    expect(['.gitignore', 'data/rows', 'big'].map((file) => session.read(file))).toEqual([
      null,
      'rows',
      'x'.repeat(11),
    ]);
  });

  it.each([
    ['an ignored file', { '.gitignore': 'x\n', x: 'mine' }, 'x'],
    ['a folder of ignored files', { '.gitignore': 'x\n', 'x/y': 'mine' }, 'x/y'],
    ['an oversized file', { x: 'mine'.repeat(9) }, 'x'],
  ])('refuses to overwrite %s', async (_, files, precious) => {
    const session = await TestSession.create({ a: '1', x: '1' }, { maxNewFileBytes: 10 });
    await session.commit({ a: '2', x: null });
    session.write(files);

    const refusal = { code: 'CONFLICT', message: expect.stringContaining(': x') };
    await expect(session.restore(session.start)).rejects.toMatchObject(refusal);
    expect(session.read('a')).toBe('2');
    expect(session.read(precious)).toContain('mine');
  });

  it("puts HEAD at a new base, and keeps the agent's branches", async () => {
    const session = await TestSession.create({ a: '1', b: '1' });
    await session.git.text(['branch', 'mine']);
    const ours = await session.commit({ a: 'session' });
    await session.repository.commit({ b: 'target' });
    const theirs = await fetchMain(session.store, session.repository.directory);
    const { tree } = await session.store.merge({ base: session.baseCommit, ours: ours.commit, theirs });
    const commit = await session.store.commitTree({ tree, parents: [ours.commit, theirs], message: 'Merge' });
    await session.restore({ commit, tree }, theirs);

    expect(session.read('b')).toBe('target');
    expect(await session.git.text(['status', '--short'])).toBe(' M a');
    expect(await session.git.text(['rev-parse', 'HEAD', 'mine'])).toBe(`${theirs}\n${session.start.commit}`);
  });
});
