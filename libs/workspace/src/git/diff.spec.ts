import { chmodSync, symlinkSync } from 'node:fs';
import type { Store } from './store';
import { fetchMain, type Files, temporaryStore, TestRepository } from './testing';

const LONG_TEXT = Array.from({ length: 20 }, (_, index) => `line ${index + 1}\n`).join('');

async function change(
  before: Files,
  edit: (repository: TestRepository) => void,
): Promise<{ repository: TestRepository; store: Store; from: string; to: string }> {
  const repository = await TestRepository.create(before);
  edit(repository);
  await repository.commit();
  const store = await temporaryStore();
  const tip = await fetchMain(store, repository.directory);
  return { repository, store, from: await store.treeOf(`${tip}^`), to: await store.treeOf(tip) };
}

it('hides no text behind a NUL, and no secret in a binary file', async () => {
  const noise = Buffer.from(Array.from({ length: 200 }, (_, index) => 128 + (index % 100)));
  const { store, from, to } = await change({ 'a.js': 'a();\n' }, (repository) =>
    repository.write({
      'a.js': Buffer.concat([Buffer.from('// \0'), noise, Buffer.from('\na();\nb();\n')]),
      notes: Buffer.from('wide text\n', 'utf16le'),
      photo: Buffer.concat([Buffer.from([0]), noise, Buffer.from('password=in-plain-sight')]),
    }),
  );
  expect(await store.changedFiles(from, to)).toMatchObject([
    { path: 'a.js', binary: false, additions: 2 },
    { path: 'notes', binary: false },
    { path: 'photo', binary: true },
  ]);
  const added = await store.addedLines(from, to);
  expect([added.get('a.js')[1], added.get('notes')[0].text, added.get('photo')[0].text]).toEqual([
    { line: 3, text: 'b();' },
    'wide text',
    'password=in-plain-sight',
  ]);
  expect((await store.patch(from, to)).toString()).toMatch(/\n\+b\(\);\n[^]*GIT binary patch/);
});

describe('comparing trees', () => {
  let subject: Awaited<ReturnType<typeof change>>;

  beforeAll(async () => {
    const before = {
      '.gitattributes': '* -diff\n',
      gone: 'bye\n',
      link: 'file\n',
      old: LONG_TEXT,
      run: 'sh\n',
    };
    subject = await change(before, (repository) => {
      repository.write({ gone: null, link: null, old: null, png: Buffer.from([0, 1, 2]) });
      repository.write({ new: LONG_TEXT.replace('line 10', 'ten'), 'odd\t"資"\n': '++ b/x\r\nindex 1..2' });
      symlinkSync('run', repository.path('link'));
      chmodSync(repository.path('run'), 0o755);
    });
  });

  it('lists each kind of change', async () => {
    expect(await subject.store.changedFiles(subject.from, subject.to)).toMatchObject([
      { path: 'gone', status: 'DELETED', deletions: 1, newBlob: null, newMode: null },
      { path: 'link', status: 'MODIFIED', newMode: '120000' },
      { path: 'new', oldPath: 'old', status: 'RENAMED', additions: 1, deletions: 1 },
      { path: 'odd\t"資"\n', status: 'ADDED', additions: 2, binary: false, oldBlob: null },
      { path: 'png', status: 'ADDED', additions: 0, binary: true },
      { path: 'run', status: 'MODIFIED', oldMode: '100644', newMode: '100755' },
    ]);
  });

  it('gives the hunks of each file, whatever .gitattributes says', async () => {
    const { store, from, to } = subject;
    const files = await store.hunks(from, to, await store.changedFiles(from, to), 1);
    const noNewline = '\\ No newline at end of file';

    expect(files.map((file) => file.hunks.flatMap((hunk) => hunk.lines))).toEqual([
      ['-bye'],
      ['-file', '+run', noNewline],
      [' line 9', '-line 10', '+ten', ' line 11'],
      ['+++ b/x\r', '+index 1..2', noNewline],
      [],
      [],
    ]);
    expect(files[2]?.hunks[0]).toMatchObject({ oldStart: 9, newStart: 9, heading: 'line 8' });
  });

  it('numbers the added lines', async () => {
    expect(Object.fromEntries(await subject.store.addedLines(subject.from, subject.to))).toEqual({
      link: [{ line: 1, text: 'run' }],
      new: [{ line: 10, text: 'ten' }],
      'odd\t"資"\n': [
        { line: 1, text: '++ b/x\r' },
        { line: 2, text: 'index 1..2' },
      ],
    });
  });

  it('makes a patch from which git apply rebuilds the tree', async () => {
    const { repository, store, from, to } = subject;
    await repository.git.text(['read-tree', from]);
    await repository.git.text(['apply', '--cached'], { input: await store.patch(from, to) });
    expect(await repository.git.text(['write-tree'])).toBe(to);
  });

  it('cuts a huge file short, and only that one', async () => {
    const huge = `${'x'.repeat(999)}\n`.repeat(6000);
    const { store, from, to } = await change({ a: '' }, (repository) =>
      repository.write({ huge, small: 's\n' }),
    );
    const [first, second] = await store.hunks(from, to, await store.changedFiles(from, to), 3);

    expect(first?.truncated).toBe(true);
    expect(first?.hunks[0]?.lines).toHaveLength(4994);
    expect(second).toMatchObject({ truncated: false, hunks: [{ lines: ['+s'] }] });
    expect((await store.addedLines(from, to)).get('huge')).toHaveLength(6000);
  });
});
