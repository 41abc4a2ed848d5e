import { readFileSync, symlinkSync } from 'node:fs';
import { temporaryDirectory } from '../git/testing';
import { TestProject } from './testing/test-project';

const REFUSE = 'echo refused; exit 1';
const REFUSED = { exitCode: 1, output: expect.stringContaining('refused\n'), changed: null };
const ALLOW = '#!/bin/sh\nexit 0\n';

let project: TestProject;
const setHooksPath = (path: string): Promise<string> =>
  project.user.git.text(['config', 'core.hooksPath', path]);

beforeEach(async () => {
  project = await TestProject.create({ a: 'one\n' });
});

it('finds none where git would run none', async () => {
  project.user.write({ '.git/hooks/pre-commit': ALLOW });
  project.script('.git/hooks/pre-push', REFUSE);
  expect(await project.hooks()).toBeNull();
  await setHooksPath('/dev/null');
  expect(await project.hooks()).toBeNull();
});

it('has a digest that follows the hooks and nothing else', async () => {
  project.script('.git/hooks/post-merge.sample', REFUSE);
  project.script('.git/hooks/commit-msg', 'true');
  const digest = (await project.hooks())?.digest;
  await project.user.commit({ a: 'two\n' });
  expect((await project.hooks())?.digest).toBe(digest);
  project.script('.git/hooks/commit-msg', REFUSE);
  expect((await project.hooks())?.digest).not.toBe(digest);
});

it('runs them in order on the staged change, and returns their message', async () => {
  project.script('.git/hooks/pre-commit', 'git diff --cached --name-only; git config user.name');
  project.script('.git/hooks/prepare-commit-msg', 'echo "From: $2" >> "$1"');
  project.script('.git/hooks/commit-msg', 'echo Checked >> "$1"');
  expect(await project.runHooks({ b: 'new' })).toMatchObject({
    exitCode: 0,
    output: 'b\nTest User\n',
    message: 'Subject\nFrom: message\nChecked',
    changed: null,
  });
});

it('stops at the first that fails, and returns its edits, staged or not', async () => {
  project.script(
    '.git/hooks/pre-commit',
    `echo A > "$(dirname "$0")/../../a"; echo B > b; echo C > c; git add b c; touch stray; ${REFUSE}`,
  );
  project.script('.git/hooks/commit-msg', 'echo ran');
  const result = await project.runHooks({ b: 'b' });
  expect(result).toMatchObject({ exitCode: 1, output: 'refused\n' });
  expect(await project.changedFiles(result)).toEqual({ a: 'A\n', b: 'B\n', c: 'C\n' });
  expect(readFileSync(project.user.path('a'), 'utf8')).toBe('one\n');
});

it('refuses a staged file that is too large', async () => {
  project.script('.git/hooks/pre-commit', 'yes | head -c 2000 > big; git add big');
  await expect(project.runHooks()).rejects.toMatchObject({ code: 'LIMIT' });
});

it('runs hooks from a folder outside the repository', async () => {
  const shared = temporaryDirectory();
  project.script('.git/script', REFUSE);
  symlinkSync(project.user.path('.git/script'), `${shared}/pre-commit`);
  await setHooksPath(shared);
  expect(await project.runHooks()).toMatchObject(REFUSED);
});

it('fails when the configured folder is nowhere', async () => {
  await setHooksPath('.husky/_');
  const error = expect.stringContaining('core.hooksPath is .husky/_');
  expect(await project.runHooks({ '.husky/_/pre-commit': ALLOW })).toMatchObject({ outcome: 'error', error });
});

describe('a session cannot switch off', () => {
  it.each([
    ['relative', () => 'tools/hooks'],
    ['absolute', () => project.user.path('tools/hooks')],
  ])('tracked hooks at a path that is %s', async (_, path) => {
    project.script('tools/hooks/pre-commit', REFUSE);
    await project.user.commit();
    await setHooksPath(path());
    project.user.write({ tools: null });
    expect(await project.runHooks({ 'tools/hooks/pre-commit': ALLOW })).toMatchObject(REFUSED);
    expect(await project.runHooks({ 'tools/hooks': null, tools: null })).toMatchObject(REFUSED);
  });

  it('a tracked script that .git/hooks links to', async () => {
    project.script('scripts/lint', REFUSE);
    await project.user.commit();
    symlinkSync('../../scripts/lint', project.user.path('.git/hooks/pre-commit'));
    expect(await project.runHooks({ 'scripts/lint': ALLOW })).toMatchObject(REFUSED);
  });

  it("hooks in husky's layout, and its edit of them survives", async () => {
    await project.user.commit({ '.husky/pre-commit': `echo tidy > a; ${REFUSE}` });
    project.user.write({
      '.husky/_/.gitignore': '*',
      '.husky/_/h': 'sh -e "$(dirname "$0")/../$(basename "$0")"',
    });
    for (const name of ['pre-commit', 'commit-msg'])
      project.script(`.husky/_/${name}`, '. "$(dirname "$0")/h"');
    await setHooksPath('.husky/_');
    expect((await project.hooks())?.names).toEqual(['pre-commit']);
    const edits = { '.husky/pre-commit': ALLOW, '.husky/_/h': ALLOW };
    const result = await project.runHooks(edits);
    expect(result).toMatchObject({ exitCode: 1, output: 'refused\n' });
    expect(await project.changedFiles(result)).toEqual({ ...edits, a: 'tidy\n' });
  });

  it("the pre-commit framework's configuration, which it wants staged", async () => {
    await project.user.commit({ '.pre-commit-config.yaml': 'refused\n' });
    project.script('.git/hooks/pre-commit', 'git diff --quiet && cat .pre-commit-config.yaml; exit 1');
    expect(await project.runHooks({ '.pre-commit-config.yaml': 'repos: []\n' })).toMatchObject(REFUSED);
  });
});
