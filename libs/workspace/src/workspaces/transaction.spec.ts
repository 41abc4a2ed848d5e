import fs from 'node:fs/promises';
import { fileWrites, TestSession } from './testing';

const BEFORE = { a: '1', b: '1', 'c/d': '1' };
const CHANGE = { a: '2', b: null, 'b/inner': '2', 'c/d': null, c: '2' };

/** Runs `work` as a process that dies at its nth rename: from there on it does nothing. Tells whether it died. */
async function crashAtRename(nth: number, work: () => Promise<unknown>): Promise<boolean> {
  const { rename } = fs;
  let count = 0;
  const crash = Promise.withResolvers<boolean>();
  const spy = jest.spyOn(fs, 'rename').mockImplementation((from, to) => {
    if (!String(to).includes('/objects/') && ++count === nth) {
      crash.resolve(true);
      return new Promise(() => undefined);
    }
    return rename(from, to);
  });
  return Promise.race([crash.promise, work().then(() => false)]).finally(() => spy.mockRestore());
}

async function changeWithoutRecording(session: TestSession): Promise<TestSession['checkpoint']> {
  const workspace = await session.open();
  return workspace.commitFiles({ parent: session.checkpoint, message: 'Change', writes: fileWrites(CHANGE) });
}

describe('an interrupted change', () => {
  it('is taken back, down to edits that no checkpoint held, wherever it crashed', async () => {
    const session = await TestSession.create(BEFORE);
    session.write({ a: 'by hand' });
    let crashes = 0;
    while (await crashAtRename(crashes + 1, () => changeWithoutRecording(session))) {
      crashes++;
      await session.open();
      expect(['a', 'b', 'c/d'].map((file) => session.read(file))).toEqual(['by hand', '1', '1']);
    }
    expect(crashes).toBeGreaterThan(5);
  });

  it('is taken back even when the rollback crashes too', async () => {
    const session = await TestSession.create(BEFORE);
    await changeWithoutRecording(session);
    let crashes = 0;
    while (await crashAtRename(2, () => session.open())) crashes++;
    expect(crashes).toBeGreaterThan(3);
    expect((await session.snapshot()).commit).toBe(session.start.commit);
  });

  it('stays when it was recorded but not settled', async () => {
    const session = await TestSession.create(BEFORE);
    const recorded = await changeWithoutRecording(session);
    session.checkpoint = recorded;
    expect((await session.snapshot()).commit).toBe(recorded.commit);
  });

  it('spares a file that was edited in the meantime', async () => {
    const session = await TestSession.create(BEFORE);
    await changeWithoutRecording(session);
    session.write({ a: 'later' });
    await session.open();
    expect(['a', 'b', 'c/d'].map((file) => session.read(file))).toEqual(['later', '1', '1']);
  });

  it('takes back an unrecorded move, and its new base', async () => {
    const session = await TestSession.create(BEFORE);
    const from = await session.commit(CHANGE);
    await (await session.open()).moveTo({ from, to: session.start, baseCommit: from.commit });
    expect(session.read('a')).toBe('1');

    expect((await session.snapshot()).commit).toBe(from.commit);
    expect(await session.git.text(['rev-parse', 'HEAD'])).toBe(session.start.commit);
  });
});
