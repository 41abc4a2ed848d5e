import { randomBytes } from 'node:crypto';
import { existsSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { pathOnDisk } from '../git/raw-path';
import { testGit } from '../git/testing';
import { TestSession } from './testing';

describe('taking a snapshot', () => {
  it('returns the parent when nothing changed', async () => {
    const session = await TestSession.create({ a: '1' });
    session.write({ a: '1' });
    expect(await session.snapshot()).toEqual({ ...session.start, oversized: [], leftOut: [] });
  });

  it('sees an edit that left the size and the second of a file as they were', async () => {
    const second = (session) => Math.floor(statSync(session.path('a')).ctimeMs / 1000);
    let session;
    let checkedOutIn;
    do {
      session = await TestSession.create({ a: '1' });
      checkedOutIn = second(session);
      session.write({ a: '2' });
    } while (second(session) !== checkedOutIn);
    while (Date.now() < (checkedOutIn + 1.1) * 1000) await setTimeout(50);
    await session.snapshot();
    expect(await session.recorded('a')).toBe('2');
  });

  it('follows files that become folders or links', async () => {
    const session = await TestSession.create({ a: '1', 'b/c': '1', 'd/e': '1' });
    session.write({ a: null, 'a/x': '2' });
    session.write({ b: null });
    session.write({ b: '2' });
    renameSync(session.path('d'), session.path('moved'));
    symlinkSync('moved', session.path('d'));
    await session.snapshot();
    expect(await session.recordedPaths()).toEqual(['a/x', 'b', 'd', 'moved/e']);
  });

  it('takes only the named paths, and the rest later', async () => {
    const session = await TestSession.create({ a: '1', 'out/old': '1' });
    session.write({ a: '2', b: '2', 'out/old': null, 'out/.new': '2' });
    await session.snapshot(['out/**']);
    expect(await session.recordedPaths()).toEqual(['a', 'out/.new']);
    expect(await session.recorded('a')).toBe('1');
    await session.snapshot();
    expect([await session.recorded('a'), await session.recorded('b')]).toEqual(['2', '2']);
  });

  it("leaves out copied files and what the user's rules ignore", async () => {
    const settings = { subdirectory: 'app', excluded: ['.env', './keys/'] };
    const session = await TestSession.create({ 'app/a': '1' }, settings);
    session.repository.write({ '.git/info/exclude': '*.swp' });
    session.write({ 'app/.env': 's', 'app/keys/k': 's', 'app/a.swp': 's', '.env': 'not copied' });
    await session.snapshot();
    expect(await session.recordedPaths()).toEqual(['.env', 'app/a']);
  });

  it("sees through an agent's commits, assume-unchanged and filters", async () => {
    const session = await TestSession.create({ a: '1', b: '1' });
    session.write({ b: 'committed' });
    await session.git.text(['commit', '--all', '-m', 'Mine']);
    await session.git.text(['update-index', '--assume-unchanged', 'a']);
    await session.git.text(['config', 'filter.mine.clean', 'touch ran; echo filtered']);
    session.write({ a: '2', '.gitattributes': '* filter=mine\n', '.git/info/exclude': 'c\n', c: '3' });
    await session.snapshot();

    expect(await Promise.all(['a', 'b', 'c'].map((file) => session.recorded(file)))).toEqual([
      '2',
      'committed',
      '3',
    ]);
    expect(session.read('ran')).toBeNull();
  });

  it('takes the files of nested repositories as plain files', async () => {
    const session = await TestSession.create({ lib: 'a file at first' });
    session.write({ lib: null, 'lib/.gitignore': 'out\n', 'lib/out': 'x', 'lib/a': '1', 'lib/deep/b': '2' });
    await testGit(session.path('lib')).text(['init']);
    await testGit(session.path('lib/deep')).text(['init']);
    const { commit } = await session.snapshot();

    expect(await session.recordedPaths()).toEqual(['lib/.gitignore', 'lib/a', 'lib/deep/b']);
    expect(existsSync(session.path('lib/deep/.git/HEAD'))).toBe(true);
    expect((await session.snapshot()).commit).toBe(commit);
  });

  it('names oversized files without storing them, and counts them as disk use', async () => {
    const session = await TestSession.create({ grown: '1', held: 'x'.repeat(200) }, { maxNewFileBytes: 100 });
    const objects = await session.store.git.text(['count-objects']);
    for (let round = 0; round < 3; round++) {
      session.write({ big: randomBytes(2_000_000), grown: randomBytes(101), held: 'x'.repeat(200) });
      const oversized = [
        { path: 'grown', bytes: 101 },
        { path: 'big', bytes: 2_000_000 },
      ];
      expect(await session.snapshot()).toEqual({ ...session.start, oversized, leftOut: [] });
    }
    expect(await session.store.git.text(['count-objects'])).toBe(objects);
    expect(await (await session.open()).diskBytes()).toBeGreaterThan(2_000_000);
  });

  (process.platform === 'linux' ? it : it.skip)('records and restores a name that is not UTF-8', async () => {
    const session = await TestSession.create({ a: '1' });
    const file = pathOnDisk(session.directory, 'caf\xe9');
    writeFileSync(file, 'x');
    const snapshot = await session.snapshot();
    await session.restore(session.start);
    expect(existsSync(file)).toBe(false);
    await session.restore(snapshot);
    expect(existsSync(file)).toBe(true);
  });
});
