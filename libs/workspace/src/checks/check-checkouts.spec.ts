import { readdir } from 'node:fs/promises';
import { REDACTION_MASK } from '@countersign/core';
import { recordingControls } from '../commands/testing/controls';
import { temporaryDirectory } from '../git/testing';
import { SetupFailure } from './setup-runner';
import { TestProject } from './testing/test-project';

const FILES = { '.gitignore': 'node_modules\n.env\nhelper\n', 'src/a': 'one\n', 'package-lock.json': '1\n' };
const NOTICE = 'Running setup';

describe('what a check sees', () => {
  it('is the change, staged on the base', async () => {
    const project = await TestProject.create(FILES);
    const result = await project.check('git rev-parse HEAD; git status --short', { 'src/a': 'two\n', b: '' });
    expect(result).toMatchObject({
      exitCode: 0,
      changed: null,
      output: `${await project.base()}\nA  b\nM  src/a\n`,
    });
  });

  it('is not an ignored file that the agent wrote', async () => {
    const project = await TestProject.create(FILES);
    expect((await project.check('test -e helper', { helper: 'yes' })).exitCode).toBe(1);
  });

  it.each([
    'touch helper src/helper ../helper; git init -q nested; mkdir locked; touch locked/x; chmod 0 locked',
    'git update-index --assume-unchanged src/a; cp -p src/a t; echo two > src/a; touch -r t src/a',
    'mv src ../moved; ln -s ../moved src',
    'rm src/a; mkdir -p src/a/b',
    'rm -rf .git ../index',
    'cd ..; rm -rf checkout',
  ])('is nothing that an earlier check left: %s', async (mess) => {
    const project = await TestProject.create(FILES);
    const look = 'cat src/a; git status --short --ignored; test ! -e ../helper && test ! -L src';
    expect((await project.check(mess)).outcome).toBe('exited');
    expect(await project.check(look)).toMatchObject({ exitCode: 0, output: 'one\n' });
  });

  it("is not an earlier session's files", async () => {
    const project = await TestProject.create(FILES);
    await project.check('true', { 'src/a': null, 'src/b/c': 'x' });
    expect((await project.check('ls src')).output).toBe('a\n');
  });

  it("is the project's folder, within the whole repository", async () => {
    const project = await TestProject.create(FILES, {}, 'src');
    expect((await project.check('cat a ../package-lock.json')).output).toBe('one\n1\n');
    await expect(project.check('true', { src: null })).rejects.toThrow(
      'folder src is not in this checkpoint',
    );
  });

  it("is the session's own npm workspaces", async () => {
    const project = await TestProject.create(
      {
        '.gitignore': 'node_modules\n',
        'package.json': '{ "workspaces": ["core", "app"] }',
        'core/package.json': '{ "name": "core", "version": "1.0.0" }',
        'core/index.js': 'module.exports = 0',
        'app/package.json': '{ "name": "app", "version": "1.0.0" }',
        'app/test.js': 'process.exit(require("core"))',
      },
      { setup: `npm install --offline --no-audit --no-update-notifier --cache=${temporaryDirectory()}` },
    );
    project.user.write({ 'node_modules/core/index.js': 'module.exports = 0' });
    expect((await project.check('node app/test.js')).exitCode).toBe(0);
    const broken = await project.check('node app/test.js', { 'core/index.js': 'module.exports = 7' });
    expect(broken).toMatchObject({ exitCode: 7, output: '' });
  });

  it('includes a copied .env, which is neither shown nor committed', async () => {
    const project = await TestProject.create(FILES, { copy: ['.env'] });
    project.user.write({ '.env': 'DB_PASSWORD=plain-old-words\n' });
    const result = await project.check('cut -d= -f2 .env; git add -f .env; echo new > src/a');
    expect(result.output).toBe(`${REDACTION_MASK}\n`);
    expect(await project.changedFiles(result)).toEqual({ 'src/a': 'new\n' });
    project.user.write({ '.env': 'PORT=1\n' });
    expect((await project.check('cat .env')).output).toBe('PORT=1\n');
  });
});

describe('setup', () => {
  it('runs once for a tree, across a restart, and again for another', async () => {
    const project = await TestProject.create(FILES, { setup: 'cp src/a helper' });
    expect((await project.check('true')).output).toBe(`${NOTICE}: cp src/a helper\n`);
    project.restart();
    expect((await project.check('cat helper')).output).toBe('one\n');
    expect((await project.check('cat helper', { 'src/a': 'two' })).output).toMatch(/^Running setup.*\ntwo$/);
    expect((await project.check('cat helper')).output).toBe('one\n');
  });

  it('has its edits to tracked files undone', async () => {
    const project = await TestProject.create(FILES, { setup: 'echo 2 > package-lock.json; rm src/a' });
    const result = await project.check('cat package-lock.json src/a');
    expect(result).toMatchObject({ changed: null, output: expect.stringMatching(/\n1\none\n$/) });
  });

  it("is not bound by the check's time limit", async () => {
    const project = await TestProject.create(FILES, { setup: 'sleep 0.1; touch made' });
    const request = { ...(await project.request()), controls: recordingControls({ timeoutMs: 1 }) };
    expect(await project.restart().use(request, (folder) => readdir(folder))).toContain('made');
  });

  it('shows its output when it fails, and is not cached', async () => {
    const project = await TestProject.create(FILES, { setup: 'echo $((6 * 7)); exit 9' });
    const failure = { setupFailed: true, exitCode: 9, output: expect.stringMatching(/\n42\n$/) };
    expect(await project.check('echo ran')).toMatchObject(failure);
    await expect(project.restart().use(await project.request(), (folder) => readdir(folder))).rejects.toThrow(
      SetupFailure,
    );
  });
});

it('gives calls at the same time separate checkouts, and keeps only a few', async () => {
  const project = await TestProject.create(FILES);
  const [checkouts, request] = [project.restart(), await project.request()];
  const folders = new Set<string>();
  const allStarted = Promise.withResolvers<void>();
  const hold = (folder: string): Promise<void> => {
    if (folders.add(folder).size === 5) allStarted.resolve();
    return allStarted.promise;
  };
  await Promise.all(Array.from({ length: 5 }, () => checkouts.use(request, hold)));
  expect(await readdir(project.slots)).toHaveLength(3);
});
