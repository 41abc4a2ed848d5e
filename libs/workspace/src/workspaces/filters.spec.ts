import { chmodSync, existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describeWith } from '@countersign/test-programs';
import { SlotCheckout } from '../checks/slot-checkout';
import { linesAdded, ReadableFiles, Store } from '../git';
import { sh, temporaryDirectory, TestRepository } from '../git/testing';
import { Remote, RemoteRepository } from '../repository';
import { convertedEdits } from './converted-edits';
import { PlainText } from './plain-text';
import { TestSession } from './testing';

const ENCRYPTED = /^\0GITCRYPT\0/;
const POINTER = /^version https:\/\/git-lfs/;

async function sessionAfter(script: string, settings = {}): Promise<TestSession> {
  const repository = await TestRepository.create();
  repository.sh(script);
  await repository.commit();
  return TestSession.create(repository, settings);
}

/** All that the store holds, as one text. */
function everythingIn({ store }: TestSession): Promise<string> {
  return store.git.text(['cat-file', '--batch-all-objects', '--batch']);
}

/** What the session adds that the stored bytes do not show. */
async function hiddenLines(session: TestSession) {
  const { store, baseCommit, start } = session;
  const { tree } = await session.snapshot();
  const files = await store.changedFiles(start.tree, tree);
  const edits = convertedEdits({ store, baseCommit, fromTree: start.tree, toTree: tree, files });
  return Array.fromAsync(edits, ({ path: file, before, after }) => [file, linesAdded(after, before)]);
}

describeWith('git-crypt')('git-crypt', () => {
  const withVault = (settings = {}): Promise<TestSession> =>
    sessionAfter(
      `git-crypt init; mkdir vault; echo first secret > vault/a.txt
      echo 'vault/** filter=git-crypt diff=git-crypt' > .gitattributes`,
      settings,
    );

  it('gives workspaces and checks the plain text, and stores none of it', async () => {
    const session = await withVault();
    expect(session.read('vault/a.txt')).toBe('first secret\n');
    expect(session.sh('git status --porcelain')).toBe('');
    session.write({ 'vault/b.txt': 'second secret\n' });
    await session.commit({ 'vault/c.txt': 'third secret\n' });
    expect(await session.check('cat vault/*; git diff --name-only; find .git -path "*git-crypt*"')).toBe(
      'first secret\nsecond secret\nthird secret',
    );
    await session.land();

    expect(await everythingIn(session)).not.toContain(' secret');
    expect(session.repository.sh('git cat-file blob main:vault/b.txt')).toMatch(ENCRYPTED);
    expect(session.repository.sh('git status --porcelain; cat vault/[bc].txt')).toBe(
      'second secret\nthird secret',
    );
  });

  it('shows the plain text only in the readable diff', async () => {
    const session = await withVault();
    const { tree } = await session.commit({ 'vault/a.txt': 'new secret\n', plain: 'x' });
    const files = await session.store.changedFiles(session.start.tree, tree);
    const readable = await ReadableFiles.on(session.store, session.baseCommit);
    expect(await readable.converted(files)).toEqual([{ path: 'vault/a.txt', by: 'git-crypt' }]);
    expect((await readable.hunks(files[1], 3)).hunks[0].lines).toEqual(['-first secret', '+new secret']);
    expect(JSON.stringify(await session.store.hunks(session.start.tree, tree, files, 3))).not.toContain(
      'secret',
    );
  });

  it('learns the plain text, also under a new rule, less what the base has in the clear', async () => {
    const session = await sessionAfter(`git-crypt init; echo '*.yml filter=git-crypt' > .gitattributes
      printf 'production:\\n  debug: true\\n  kind: Secret\\n  password: "open sesame"\\n' > a.yml; echo '- kind: Secret' > open`);
    session.write({
      'keys/.gitattributes': 'b filter=git-crypt',
      'keys/b': 'use k3yK3y9Qx71LpZ0 now',
      copy: 'use k3yK3y9Qx71LpZ0 now',
    });
    expect(await hiddenLines(session)).toEqual([]);
    const plainText = new PlainText();
    await plainText.learn(session.store, session.baseCommit, session.checkpoint.tree);
    expect([...plainText.secrets]).toEqual([
      'password: "open sesame"',
      'open sesame',
      'use k3yK3y9Qx71LpZ0 now',
      'k3yK3y9Qx71LpZ0',
    ]);
  });

  it('is learnt far into a long file, and refused past the limit', async () => {
    const session = await withVault({ maxNewFileBytes: 20_000_000 });
    const plainText = new PlainText();
    const learnAfter = async (bytes) => {
      await session.commit({ 'vault/long.txt': `${'.\n'.repeat(bytes / 2)}the last secret\n` });
      return plainText.learn(session.store, session.baseCommit, session.checkpoint.tree);
    };
    expect(await learnAfter(1_100_000)).toBeNull();
    expect(plainText.secrets).toContain('the last secret');
    expect(await learnAfter(16_000_000)).toMatchObject({
      code: 'LIMIT',
      message: expect.stringContaining('long.txt'),
    });
  });

  it('is learnt from a submodule', async () => {
    const session = await sessionAfter(`git init -q lib; cd lib; git crypt init
      echo '*.key filter=git-crypt' > .gitattributes; echo 'the inner secret' > a.key
      git add .; git -c user.name=A -c user.email=a@example.com commit -qm Keys
      cd ..; git submodule -q add ./lib lib`);
    expect(session.read('lib/a.key')).toBe('the inner secret\n');
    const plainText = new PlainText();
    await plainText.learn(session.store, session.baseCommit);
    expect([...plainText.secrets]).toEqual(['the inner secret']);
  });

  it.each([
    ['deleting the rule', { '.gitattributes': null }],
    [
      'an ignored rule that outranks it',
      { '.gitignore': 'vault/.gitattributes', 'vault/.gitattributes': '* -filter' },
    ],
  ])('cannot be switched off by %s', async (_, files) => {
    const session = await withVault();
    session.write({ ...files, 'vault/a "b"*.txt': 'second secret\n' });
    await session.snapshot();
    await session.commit({ 'vault/c.txt': 'third secret\n' });
    const { tree } = session.checkpoint;
    await (await session.open()).remove();
    expect((await session.snapshot()).tree).toBe(tree);
    expect(session.read('vault/c.txt')).toBe('third secret\n');
    expect(await everythingIn(session)).not.toContain(' secret');
  });

  it('encrypts what was recorded before the session or the target asked for that', async () => {
    const session = await withVault();
    await session.commit({ 'mine.key': 'mine', 'theirs.pem': 'theirs' });
    await session.snapshot();
    await session.commit({ '.gitattributes': `${session.read('.gitattributes')}*.key filter=git-crypt\n` });
    await session.snapshot();
    expect(await session.recorded('mine.key')).toMatch(ENCRYPTED);

    session.repository.write({ '.git/info/attributes': '*.pem filter=git-crypt' });
    await session.snapshot();
    expect(await session.recorded('theirs.pem')).toMatch(ENCRYPTED);
  });

  it.each([
    ['is locked', 'git-crypt lock', 'FILTER_MISSING'],
    ['has lost its key', 'rm -r .git/git-crypt', 'FILTER_FAILED'],
  ])('stores nothing where the repository %s, and still takes other work', async (_, script, kind) => {
    const session = await withVault();
    await (await session.open()).remove();
    session.repository.sh(script);
    await session.open();
    session.sh('touch -d 2001-01-01 vault/a.txt; echo second secret > vault/b.txt; echo x > plain');

    expect(await session.leftOut()).toEqual([`${kind} vault/b.txt`]);
    expect(await session.store.changedFiles(session.start.tree, session.checkpoint.tree)).toMatchObject([
      { path: 'plain' },
    ]);
    await expect(session.commit({ 'vault/c.txt': 'third secret' })).rejects.toThrow('git-crypt');
    expect(await everythingIn(session)).not.toContain(' secret');
    if (kind === 'FILTER_FAILED')
      await expect(session.check('true')).rejects.toThrow('vault/a.txt: smudge filter');
  });
});

describe('the user’s own drivers', () => {
  it('keep a machine that lacks one from checking a change to its files', async () => {
    const session = await sessionAfter(
      `git config filter.up.clean 'tr a-z A-Z'; echo '*.txt filter=up' > .gitattributes`,
    );
    const { tree } = await session.commit({ 'a.txt': 'quiet' });
    session.repository.sh('git config --remove-section filter.up');
    const checkout = new SlotCheckout(session.store, temporaryDirectory());
    await expect(checkout.reset(tree, session.baseCommit)).rejects.toThrow(
      'a.txt goes through the filter up',
    );
  });

  it('give the lines that they hide, when they are not known to encrypt', async () => {
    const session =
      await sessionAfter(`git config filter.zip.clean 'gzip -n'; git config filter.zip.smudge gunzip
      echo '*.txt filter=zip' > .gitattributes; echo old > a.txt`);
    session.write({ 'a.txt': 'old\nnew\n' });
    expect(await hiddenLines(session)).toEqual([['a.txt', [{ line: 2, text: 'new' }]]]);
  });

  it('leave a link alone where a checkout has a file in its place', async () => {
    const session =
      await sessionAfter(`git config filter.up.clean 'tr a-z A-Z'; git config core.symlinks false
      echo '*.txt filter=up' > .gitattributes; ln -s quiet a.txt`);
    session.sh('touch -d 2001-01-01 a.txt');
    expect((await session.snapshot()).tree).toBe(session.start.tree);
  });

  it('still apply while the repository is away', async () => {
    const session = await sessionAfter(
      `git config filter.up.clean 'tr a-z A-Z'; echo '*.txt filter=up' > .git/info/attributes`,
    );
    session.repository.sh('mv .git moved');
    session.write({ 'a.txt': 'quiet' });
    await session.snapshot();
    expect(await session.recorded('a.txt')).toBe('QUIET');
  });

  it('run the base’s version of a script in the tree', async () => {
    const session = await sessionAfter(`printf '#!/bin/sh\\ntr a-z A-Z' > up; chmod +x up
      git config filter.up.clean ./up; echo '*.txt filter=up' > .gitattributes`);
    session.write({ up: '#!/bin/sh\ncat', 'a.txt': 'quiet' });
    chmodSync(session.path('up'), 0o755);
    await session.snapshot();
    expect(await session.recorded('a.txt')).toBe('QUIET');
  });

  it('block when they fail, even if git would go on without them', async () => {
    const session = await sessionAfter(
      `git config filter.seal.clean false; echo '*.txt filter=seal' > .gitattributes`,
    );
    session.write({ 'a.txt': 'open' });
    expect(await session.leftOut()).toEqual(['FILTER_FAILED a.txt']);
  });

  it('merge, under the target’s attributes and not the session’s', async () => {
    const session = await sessionAfter(`printf '#!/bin/sh\\nsort -u "$1" "$2" -o "$1"' > both; chmod +x both
      git config merge.both.driver './both %A %B'; echo 'list merge=both' > .gitattributes; echo m | tee list other`);
    session.write({ list: 'z\n', other: 'z\n', both: 'exit 1', '.gitattributes': '* merge=union\n' });
    await session.repository.commit({ list: 'a\n', other: 'a\n' });
    expect(await session.merge()).toEqual(['other']);
    expect(session.read('list')).toBe('a\nz\n');
  });
});

describeWith('git-lfs')('Git LFS', () => {
  const INSTALL = `git lfs install --local; git lfs track '*.bin'; seq 500 > old.bin`;

  it('gives real content, and lands a pointer with its object', async () => {
    const session = await sessionAfter(INSTALL, { maxNewFileBytes: 1000 });
    session.sh('touch -d 2001-01-01 old.bin; echo one > one.bin');
    await session.commit({ 'two.bin': 'two\n' });
    expect((await session.snapshot()).oversized).toEqual([]);
    expect(await session.check('tail -qn1 *.bin; touch *.bin; git diff --name-only')).toBe('500\none\ntwo');
    expect(session.repository.sh('find .git/lfs/objects -type f | wc -l').trim()).toBe('1');

    await session.land();
    expect(session.repository.sh('git cat-file blob main:one.bin')).toMatch(POINTER);
    expect(session.repository.sh('git status --porcelain; git lfs fsck; cat one.bin two.bin')).toBe(
      'Git LFS fsck OK\none\ntwo',
    );
  });

  it('gives the lines that a change adds to its objects', async () => {
    const session = await sessionAfter(INSTALL);
    session.sh(`echo new >> old.bin; printf '\\0\\1a run of readable text\\2' > image.bin`);
    expect(await hiddenLines(session)).toEqual([
      ['image.bin', [{ line: 1, text: 'a run of readable text' }]],
      ['old.bin', [{ line: 501, text: 'new' }]],
    ]);
  });

  it('carries objects in the checkpoint to a store that has no cache', async () => {
    const session = await sessionAfter(INSTALL);
    session.write({ 'one.bin': 'one\n' });
    await session.snapshot();
    const { commit } = await session.commit({ 'two.bin': 'two\n' });
    const other = await TestSession.create(session.repository);
    await other.store.unpack(await session.store.pack(commit, [session.baseCommit]));
    await other.store.keep('refs/checkpoints/1', commit);
    await other.restore(session.checkpoint);
    expect(other.sh('cat one.bin two.bin')).toBe('one\ntwo');
  });

  it('keeps a pointer in a workspace, and fails a check, when an object cannot be had', async () => {
    const session = await sessionAfter(INSTALL);
    await (await session.open()).remove();
    for (const folder of [session.store.lfs.directory, session.repository.path('.git/lfs')])
      rmSync(folder, { recursive: true });
    expect(await session.leftOut()).toEqual([]);
    expect(session.read('old.bin')).toMatch(POINTER);
    await expect(session.check('true')).rejects.toThrow('Git LFS');
  });

  it('holds a conflict open without putting markers in a pointer', async () => {
    const session = await sessionAfter(INSTALL);
    session.write({ 'old.bin': 'ours' });
    await session.repository.commit({ 'old.bin': 'theirs' });
    expect(await session.merge()).toEqual(['old.bin']);
    expect(session.read('old.bin')).toBe('ours');
  });

  it('uploads objects before a push, from a checkout and to a URL', async () => {
    const session = await sessionAfter(INSTALL);
    const url = `file://${temporaryDirectory()}/origin.git`;
    session.repository.sh(`git init -q --bare -b main ${url.slice(7)}; git remote add origin ${url}`);
    const cloned = (file: string): string =>
      sh(
        temporaryDirectory(),
        `git clone -q ${url} .; git lfs install --local >&2; git lfs pull >&2; tail -n1 ${file}`,
      );
    await session.commit({ 'one.bin': 'one\n' });
    await session.land();
    const origin = await Remote.forPushing(session.repository.directory, 'origin');
    await origin.pushLargeFiles(session.store, session.repository.sh('git rev-parse main'));
    session.repository.sh('git push -q --no-verify origin main');
    expect(cloned('one.bin')).toBe('one');

    const store = await Store.open(path.join(temporaryDirectory(), 'store.git'), {
      source: { location: url, isUrl: true },
    });
    const remote = await RemoteRepository.over(store, url);
    const from = await remote.head('main');
    await remote.copyCommit(store, from);
    const worker = await TestSession.over(session.repository, store, from);
    expect(worker.read('one.bin')).toBe('one\n');
    const { tree, commit } = await worker.commit({ 'two.bin': 'two\n' });
    await store.keep('refs/checkpoints/1', commit);
    rmSync(store.lfs.directory, { recursive: true });
    const to = await store.commitTree({ tree, parents: [from], message: 'Land' });
    expect(await remote.land({ branch: 'main', from, to })).toEqual({ outcome: 'landed' });
    expect(cloned('two.bin')).toBe('two');
    expect(existsSync(path.join(store.directory, 'hooks'))).toBe(false);
  });
});
