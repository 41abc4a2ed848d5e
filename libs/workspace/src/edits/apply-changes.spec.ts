import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
} from 'node:fs';
import { describeBinary, type FileChange } from '@countersign/core';
import { temporaryDirectory } from '../git/testing';
import { Repository } from '../repository';
import '../repository/testing';
import { TestSession } from '../workspaces/testing';
import { resolveInside } from './resolve-inside';
import { apply } from './testing';

const bytes = (text: string): Buffer => Buffer.from(text, 'latin1');
const update = (path: string, search: string, replace: string): FileChange => ({
  type: 'UPDATE',
  path,
  search,
  replace,
});
const create = (path: string, content = 'new'): FileChange => ({ type: 'CREATE', path, content });
const failure = (code: string, pattern: RegExp): unknown =>
  expect.objectContaining({ code, message: expect.stringMatching(pattern) });
const isExecutable = (file: string): boolean => (lstatSync(file).mode & 0o100) !== 0;

describe('applyChanges', () => {
  it('leaves bytes that were not edited alone, on disk and in the checkpoint', async () => {
    const session = await TestSession.create({ f: bytes('\xEF\xBB\xBFa\r\nb\r\ncaf\xE9') });
    await apply(session, [update('f', 'a\nb', 'x\ny'), update('f', 'x', "$$ $& $'")]);
    const expected = bytes("\xEF\xBB\xBF$$ $& $'\r\ny\r\ncaf\xE9");
    expect(readFileSync(session.path('f'))).toEqual(expected);
    expect((await session.store.readFile(session.checkpoint.tree, 'f'))?.content).toEqual(expected);
  });

  it('keeps mode 755 through an edit, a restore, an edit and a landing', async () => {
    const session = await TestSession.create({ '資料.txt': '1' });
    const first = await apply(session, [{ ...create('run.sh', '1'), executable: true }]);
    await apply(session, [update('run.sh', '1', '2'), update('資料.txt', '1', '2')]);
    expect(isExecutable(session.path('run.sh'))).toBe(true);
    await session.restore(first);
    expect([session.read('資料.txt'), isExecutable(session.path('run.sh'))]).toEqual(['1', true]);
    const { tree } = await apply(session, [{ type: 'UPDATE', path: 'run.sh', content: '3' }]);

    const repository = Repository.at(session.repository.directory);
    const from = session.start.commit;
    const to = await repository.createCommit({
      store: session.store,
      tree,
      parents: [from],
      message: 'Land',
    });
    await repository.land({ branch: 'main', from, to });
    expect(isExecutable(session.repository.path('run.sh'))).toBe(true);
  });

  it('refuses every way out of the project', async () => {
    const session = await TestSession.create({ 'app/a': '1', other: '1' }, { subdirectory: 'app' });
    const outside = temporaryDirectory();
    symlinkSync(outside, session.path('app/out'));
    symlinkSync(`${outside}/absent`, session.path('app/dangling'));
    symlinkSync('../.git', session.path('app/git'));
    symlinkSync('../other', session.path('app/sibling'));
    symlinkSync('loop', session.path('app/loop'));
    for (const path of [
      '../x',
      `${outside}/x`,
      '.git/config',
      'b/.GIT/x',
      'out/x',
      'dangling',
      'git/config',
      'sibling',
      'loop',
    ]) {
      await expect(apply(session, [{ type: 'APPEND', path, content: 'x' }])).rejects.toMatchObject({
        code: 'BAD_INPUT',
      });
      await expect(resolveInside(session.path('app'), path)).rejects.toMatchObject({ code: 'BAD_INPUT' });
    }
    await expect(resolveInside(session.directory, 'app/git/config')).rejects.toThrow('leads into .git');
    expect(readdirSync(outside)).toEqual([]);

    await apply(session, [update('./a', '1', '2')]);
    expect(await session.recorded('app/a')).toBe('2');
  });

  it('edits through a link inside the project, but renames and deletes the link itself', async () => {
    const session = await TestSession.create({ a: '1' });
    symlinkSync('a', session.path('link'));
    await session.snapshot();
    await apply(session, [
      update('link', '1', '2'),
      update('a', '2', '3'),
      { type: 'RENAME', path: 'link', to: 'moved' },
    ]);
    expect([session.read('a'), readlinkSync(session.path('moved'))]).toEqual(['3', 'a']);
    await apply(session, [{ type: 'DELETE', path: 'moved' }, create('moved/in')]);
    expect(await session.recordedPaths()).toEqual(['a', 'moved/in']);
  });

  it('takes a binary file only whole and as base64', async () => {
    const png = bytes('\x89PNG\r\n\x1A\n\0\0\0\rIHDR');
    const session = await TestSession.create({ 'a.png': png });
    expect(describeBinary(png)).toBe('PNG image, 16 bytes');
    const edits: FileChange[] = [
      update('a.png', 'IHDR', 'x'),
      { type: 'UPDATE', path: 'a.png', content: 'x' },
      { type: 'APPEND', path: 'a.png', content: 'x' },
    ];
    for (const edit of edits) {
      await expect(apply(session, [edit])).rejects.toEqual(failure('BAD_INPUT', /PNG image, 16 bytes/));
    }
    await apply(session, [{ type: 'UPDATE', path: 'a.png', content: 'AP8=', encoding: 'BASE64' }]);
    expect([...readFileSync(session.path('a.png'))]).toEqual([0, 255]);
  });

  describe('a batch that fails', () => {
    let session: TestSession;
    const START = { a: 'a', b: 'one\nconst total = 1;\none\n', 'dir/c': 'c', secret: 'key=real' };
    beforeAll(async () => {
      session = await TestSession.create(START);
    });

    it.each<[FileChange, string, RegExp]>([
      [create('b'), 'CONFLICT', /b already exists/],
      [create('a', '[REDACTED]'), 'BAD_INPUT', /real value stays/],
      [create('b/x'), 'CONFLICT', /b is a file/],
      [create('dir'), 'CONFLICT', /dir is a folder/],
      [{ type: 'RENAME', path: 'dir/c', to: 'b' }, 'CONFLICT', /b already exists/],
      [{ type: 'RENAME', path: 'dir', to: 'dir/in' }, 'BAD_INPUT', /itself/],
      [update('b', 'const totl = 1;', ''), 'BAD_INPUT', /^Change 2 \(UPDATE b\).*line 2: "const total = 1;"/],
      [update('b', 'one', ''), 'BAD_INPUT', /line 1 and line 3/],
      [update('a', 'a', ''), 'NOT_FOUND', /a does not exist/],
      [{ type: 'DELETE', path: 'dir' }, 'BAD_INPUT', /recursive/],
      [{ type: 'DELETE', path: '.', recursive: true }, 'BAD_INPUT', /own folder/],
      [{ type: 'DELETE', path: 'b', expectedBlob: '0'.repeat(40) }, 'CONFLICT', /is now blob/],
      [{ type: 'UPDATE', path: 'secret', content: 'key=[REDACTED]' }, 'BAD_INPUT', /real value stays/],
      [{ type: 'UPDATE', path: 'b', search: 'one' }, 'BAD_INPUT', /go together/],
      [{ ...create('x', '%%'), encoding: 'BASE64' }, 'BAD_INPUT', /base64/],
      [
        { type: 'PATCH', content: '--- a/b\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n' },
        'BAD_INPUT',
        /In b: .*more than/,
      ],
    ])('changes nothing: %j', async (change, code, message) => {
      await expect(apply(session, [{ type: 'DELETE', path: 'a' }, change])).rejects.toEqual(
        failure(code, message),
      );
      expect((await session.snapshot()).tree).toBe(session.start.tree);
    });
  });

  it.each(['sha1', 'sha256'] as const)('accepts the %s blob id that git gives', async (objectFormat) => {
    const session = await TestSession.create({ 'dir/a': '1' }, { objectFormat });
    const expectedBlob = (await session.store.readFile(session.start.tree, 'dir/a'))?.blob;
    await apply(session, [
      { ...update('dir/a', '1', '2'), expectedBlob },
      { type: 'RENAME', path: 'dir', to: 'to' },
    ]);
    expect(session.read('to/a')).toBe('2');
  });

  it('records unrecorded work in the paths that it changes, and in no others', async () => {
    const session = await TestSession.create({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'old/c.txt': 'c\n' });
    const parentOf = ({ commit }) => session.store.git.text(['rev-parse', `${commit}^`]);
    const contentIn = async (commit, file) =>
      (await session.store.readFile(commit, file))?.content.toString();
    session.write({ 'b.txt': 'elsewhere\n' });
    const clean = await apply(session, [{ type: 'UPDATE', path: 'a.txt', content: 'one\n' }]);
    expect(await parentOf(clean)).toBe(session.start.commit);

    session.write({ 'a.txt': 'two\n', '[id]*.txt': 'new\n', 'old/d.txt': 'd\n' });
    const before = await parentOf(
      await apply(session, [
        { type: 'UPDATE', path: 'a.txt', content: 'three\n' },
        { type: 'DELETE', path: '[id]*.txt' },
        { type: 'RENAME', path: 'old', to: 'new' },
      ]),
    );
    expect(await contentIn(before, 'a.txt')).toBe('two\n');
    expect(await contentIn(before, '[id]*.txt')).toBe('new\n');
    expect(await contentIn(before, 'old/d.txt')).toBe('d\n');
    expect(await session.recordedPaths()).toEqual(['a.txt', 'b.txt', 'new/c.txt', 'new/d.txt']);
    expect([await session.recorded('b.txt'), session.read('b.txt')]).toEqual(['b\n', 'elsewhere\n']);
  });

  it('renames and deletes folders, but spares their ignored files', async () => {
    const session = await TestSession.create({ '.gitignore': '*.db', 'one/a': '1', 'two/b': '1' });
    session.write({ 'one/x.db': 'mine', 'two/x.db': 'mine' });
    await apply(session, [
      create('one/b'),
      { type: 'RENAME', path: 'one', to: 'three' },
      { type: 'DELETE', path: 'two', recursive: true },
    ]);
    expect(await session.recordedPaths()).toEqual(['.gitignore', 'three/a', 'three/b']);
    expect([session.read('one/x.db'), session.read('two/x.db')]).toEqual(['mine', 'mine']);
    expect(existsSync(session.path('two/b'))).toBe(false);
  });

  it("applies git's own patch of several files to the same tree", async () => {
    const long = 'line\n'.repeat(20);
    const session = await TestSession.create({
      'a b': '1\n',
      gone: '1',
      old: `${long}1\n`,
      mode: 'm',
      資料: 'x\r\ny',
      swap: 's\n',
    });
    session.write({
      'a b': '2',
      gone: null,
      old: null,
      moved: `${long}2\n`,
      資料: 'x\r\nz\r\n',
      empty: '',
      swap: null,
      'swap/in': 'in\n',
    });
    chmodSync(session.path('mode'), 0o755);
    const wanted = await session.snapshot();
    const content = (await session.store.patch(session.start.tree, wanted.tree)).toString();
    await session.restore(session.start);

    const { tree, files } = await apply(session, [{ type: 'PATCH', content }]);
    expect(tree).toBe(wanted.tree);
    expect(files).toContainEqual({ type: 'RENAME', path: 'old', to: 'moved' });
  });
});
