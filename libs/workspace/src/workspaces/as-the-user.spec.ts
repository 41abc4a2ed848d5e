import { writeFileSync } from 'node:fs';
import { describeWith } from '@countersign/test-programs';
import { applyChanges } from '../edits';
import { sh, temporaryDirectory, TestRepository } from '../git/testing';
import { TestSession } from './testing';

describe('line endings', () => {
  it.each(['on disk', 'through the API'])('change one line of a CRLF file that is edited %s', async (how) => {
    const session = await TestSession.create({
      '.gitattributes': '*.bat text eol=crlf\n',
      'a.bat': 'a\r\nb\r\n',
    });
    expect(session.read('a.bat')).toBe('a\r\nb\r\n');
    const edit = { 'a.bat': 'a\r\nb\r\nc\r\n' };
    if (how === 'on disk') session.write(edit);
    else await session.commit(edit);
    await session.land();
    expect(session.repository.sh('git show --format= --numstat; touch a.bat; git status --porcelain')).toBe(
      '1\t0\ta.bat',
    );
    await session.restore(session.start);
    expect(session.read('a.bat')).toBe('a\r\nb\r\n');
  });

  it('know a converted file by the blob that the checkpoint has', async () => {
    const session = await TestSession.create({ '.gitattributes': '* eol=crlf\n', a: 'a\r\n' });
    const { blob } = await session.store.readFile(session.start.tree, 'a');
    const changes = [{ type: 'APPEND', path: 'a', content: 'b', expectedBlob: blob }] as const;
    const apply = async () =>
      applyChanges(await session.open(), {
        parent: session.checkpoint,
        message: 'Edit',
        changes,
        capture: (paths) => session.snapshot(paths),
      });
    session.checkpoint = await apply();
    await expect(apply()).rejects.toThrow('Expected blob');
  });

  it('leave alone a file that was committed before its attributes', async () => {
    const repository = await TestRepository.create({ old: 'a\r\n' });
    repository.sh('echo "* text" > .gitattributes; git add .gitattributes; git commit -qm Attributes');
    const session = await TestSession.create(repository);
    session.sh('touch -d 2001-01-01 old');
    expect((await session.snapshot()).tree).toBe(session.start.tree);
  });

  it('follow the attributes of a restored checkpoint, and of the next tree in a check’s checkout', async () => {
    const session = await TestSession.create({ '.gitattributes': 'a eol=crlf\n', a: 'a\r\n' });
    const slot = temporaryDirectory();
    expect(await session.check('wc -c < a', slot)).toMatch(/3/);
    const lf = await session.commit({ '.gitattributes': 'a eol=lf\n' });
    expect(await session.check('wc -c < a', slot)).toMatch(/2/);
    await session.restore(session.start);
    await session.restore(lf);
    expect(session.read('a')).toBe('a\n');
  });
});

describe('a check’s repository', () => {
  it('has the user’s tags, branches, remotes and settings, and none of their credentials', async () => {
    const repository = await TestRepository.create({ a: '1' });
    repository.sh(`git tag -am One v1.0; git commit -qm Next --allow-empty; git branch countersign/other
      git update-ref refs/remotes/origin/countersign/pushed main
      git switch -qc side; git commit -qm Side --allow-empty; git update-ref refs/remotes/origin/main main; git switch -q main
      git remote add origin https://me:decoy-1@git.example.com/a.git
      git config hooks.forbid 'say "TODO"'; git config hooks.blockSecret true; git config github.token decoy-2
      git config http.extraHeader 'Authorization: decoy-3'; git config filter.seal.clean 'seal decoy-4'
      git config url.https://decoy-5@git.example.com/.insteadOf x:; git config credential.helper '!echo decoy-6'`);
    const session = await TestSession.create(repository);
    session.write({ b: '2' });
    const script = `git describe --tags --abbrev=0; git diff --name-only main; git diff --name-only origin/main
      git branch --all --format='%(HEAD)%(refname:short)'; git log -1 --format=%s side; git remote get-url origin
      git config hooks.forbid; git config hooks.blockSecret; grep decoy .git/config || true`;
    expect((await session.check(script)).split('\n')).toEqual([
      ...['v1.0', 'b', 'b', '*main', ' side', ' origin/main', 'Side'],
      ...['https://git.example.com/a.git', 'say "TODO"', 'true'],
    ]);
    repository.sh('git tag -d v1.0; git tag v2.0');
    expect(await session.check('git tag')).toBe('v2.0');
  });

  it('and a workspace’s cannot push, and keep the target’s name at the base', async () => {
    const repository = await TestRepository.create({ a: '1' });
    repository.sh(`git remote add origin ${repository.directory}`);
    const session = await TestSession.create(repository);
    expect(() => session.sh('git push origin HEAD:refs/heads/pushed')).toThrow('does-not-push');
    const moved = await repository.commit({ b: '2' });
    await session.merge();
    expect(session.sh('git rev-parse main')).toBe(moved);
  });
});

it.each(['blob:none', 'tree:0'])('works on a clone with --filter=%s, which stays partial', async (filter) => {
  const origin = await TestRepository.create({ a: 'old' });
  await origin.commit({ a: 'new' });
  origin.sh('git config uploadpack.allowFilter true');
  const clone = await TestRepository.create();
  clone.sh(`rm -rf .git; git clone -q --filter=${filter} file://${origin.directory} .
    git config user.name User; git config user.email user@example.com`);
  const missing = (): string => clone.sh('git rev-list --objects --missing=print origin/main | grep -c "^?"');
  const session = await TestSession.create(clone);
  session.write({ b: '2' });
  expect(await session.check('git show HEAD~:a')).toBe('old');
  await session.land();
  expect([clone.sh('git status --porcelain; cat b'), missing()]).toEqual(['2', '1']);
});

describe('what will not land', () => {
  it('is named', async () => {
    const session = await TestSession.create({ '.gitignore': 'out/\n*.log\n', a: '1', b: '1', c: '1' });
    session.sh(`echo 2 > a; git stash -q; git switch -qc try; git commit -qm Try --allow-empty; git switch -q session
      git tag mine; git rm -q --cached b; git update-index --chmod=+x c; mkdir out empty; touch out/x
      git init -q lib; touch lib/x; git -C lib add x; git -C lib -c user.name=A -c user.email=a@example.com commit -qm X`);
    expect((await session.leftOut()).sort()).toEqual([
      ...[
        'GIT_REF refs/heads/try',
        'GIT_REF refs/stash',
        'GIT_TAG refs/tags/mine',
        'IGNORED empty/',
        'IGNORED out/',
      ],
      ...['NESTED_REPOSITORY lib', 'STAGED_ONLY b', 'STAGED_ONLY c'],
    ]);
  });

  it('is nothing after ordinary commits on a new branch', async () => {
    const session = await TestSession.create({ a: '1' });
    session.sh(
      'echo 2 > a; git commit -qam Two; git switch -qc feature; git mv a b; git commit -qm Move; echo 3 > b',
    );
    expect(await session.leftOut()).toEqual([]);
  });

  it('is a new file that is ignored by now, unless it was added by force', async () => {
    const session = await TestSession.create({ '.gitignore': '*.log\n', 'old.tmp': '1' });
    session.sh('touch early.tmp forced.log; git add -f forced.log');
    await session.commit({ 'written.log': '1' });
    await session.snapshot();
    expect(await session.recordedPaths()).toEqual(['.gitignore', 'early.tmp', 'forced.log', 'old.tmp']);
    await session.commit({ '.gitignore': '*.log\n*.tmp\n' });
    expect(await session.leftOut()).toEqual(['IGNORED early.tmp', 'IGNORED written.log']);
    expect(await session.recordedPaths()).toEqual(['.gitignore', 'forced.log', 'old.tmp']);
  });
});

/** Makes git find a file under any case of its name, as on macOS and Windows. */
const IGNORE_CASE = `
#define _GNU_SOURCE
#include <dlfcn.h>
#include <ftw.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
static const char *wanted;
static char found[4096];
static int visit(const char *path, const struct stat *stats, int kind) {
  return !strcasecmp(path + 2, wanted) && strcpy(found, path);
}
static const char *spelt(const char *path) {
  wanted = path;
  return path[0] != '/' && access(path, F_OK) && ftw(".", visit, 8) == 1 ? found : path;
}
int lstat64(const char *path, struct stat64 *stats) {
  return ((int (*)(const char *, struct stat64 *))dlsym(RTLD_NEXT, "lstat64"))(spelt(path), stats);
}
int open64(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = va_arg(rest, int);
  return ((int (*)(const char *, int, ...))dlsym(RTLD_NEXT, "open64"))(flags & 3 ? path : spelt(path), flags, mode);
}`;

(process.platform === 'linux' ? describeWith('cc') : describe.skip)(
  'on a file system that ignores case',
  () => {
    const folder = temporaryDirectory();
    beforeAll(() => {
      writeFileSync(`${folder}/case.c`, IGNORE_CASE);
      sh(folder, 'cc -shared -fPIC -o case.so case.c');
    });
    afterEach(() => delete process.env['LD_PRELOAD']);

    it.each([true, false])('a change of case is a rename, with core.ignoreCase %s', async (setting) => {
      const session = await TestSession.create({ 'button.ts': '1', 'ui/a': '2' });
      session.repository.sh(`git config core.ignoreCase ${setting}`);
      session.sh('mv button.ts Button.ts; mv ui UI');
      process.env['LD_PRELOAD'] = `${folder}/case.so`;
      expect(session.sh('git ls-files --deleted')).toBe('');
      await session.snapshot();
      expect(await session.recordedPaths()).toEqual(['Button.ts', 'UI/a']);
    });
  },
);
