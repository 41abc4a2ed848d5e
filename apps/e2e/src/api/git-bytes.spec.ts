import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { itWith } from '@countersign/test-programs';
import {
  type Countersign,
  createFolder,
  createRepository,
  eventually,
  scrubbedEnvironment,
  startCountersign,
} from '../harness';
import { projectToken, TokenHolder } from './testing/agents';
import { addProject, codes, mutate, Session } from './testing/sessions';

let countersign: Countersign;
beforeAll(async () => (countersign = await startCountersign()));
afterAll(() => countersign.stop());

itWith('git-crypt', 'git-lfs')(
  'encrypts and stores files as the user’s git does, and shows plain text only to a person',
  async () => {
    const check =
      'grep -q old big.bin && grep -q launch vault/b.txt && git describe --tags && git diff --name-only main';
    const project = await addProject(countersign, {
      'countersign.yml': `checks:\n  test: ${check}\npermissions:\n  ask: [apply_changes]\n`,
    });
    const { repository } = project;
    repository.git('crypt', 'init');
    repository.git('lfs', 'install', '--local');
    const attributes = 'vault/** filter=git-crypt diff=git-crypt\n*.bin filter=lfs -text\n';
    repository.commit('Filters', { '.gitattributes': attributes, 'big.bin': 'old\n' });
    repository.git('tag', 'v1');
    const token = await projectToken(countersign, project.id);
    const agent = new TokenHolder(countersign, token);
    const { sessionId, workspacePath } = await agent.call('start_session', { prompt: 'Add the codes' });
    const session = new Session(countersign, sessionId, workspacePath);
    session.write('vault/b.txt', 'launch codes\n');
    session.write('new.bin', 'new\n');
    session.write('data/scratch', 'x');

    const missed = { type: 'UPDATE', path: 'vault/b.txt', search: 'launch code\n', replace: '' };
    await expect(session.apply(missed)).rejects.toThrow('vault/b.txt');
    const changes = [{ type: 'CREATE', path: 'vault/c.txt', content: 'launch codes' }];
    const asking = agent.call('apply_changes', { sessionId, changes }).catch(() => undefined);
    const [permission] = await eventually(async () => {
      const asked = await session.questions();
      return asked.length > 0 && asked;
    });
    await mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', {
      questionId: permission.id,
      answer: 'deny',
    });
    await asking;

    const checked = await session.validate();
    expect(checked.validations).toMatchObject([{ status: 'PASSED', stdout: 'v1\nnew.bin\nvault/b.txt\n' }]);
    const readable = await countersign.cli(['session', 'diff', sessionId, '--readable']);
    expect(readable.stdout).toContain('+launch codes');
    const questions = await countersign.graphql('{ questions { nodes { text details } } }');
    expect(JSON.stringify(questions)).toContain('will not land: data/');
    const outlets = [
      await agent.call('show_diff', { sessionId }),
      await session.get('diff { patch } changeBatches { error }'),
      questions,
    ];
    expect(JSON.stringify(outlets)).not.toContain('launch codes');

    await session.approve();
    expect((await session.land()).status).toBe('LANDED');
    expect(repository.git('cat-file', 'blob', 'main:vault/b.txt')).toMatch(/^\0GITCRYPT/);
    expect(repository.git('cat-file', 'blob', 'main:new.bin')).toMatch(/^version https:/);
    expect([repository.read('new.bin'), repository.git('status', '--porcelain')]).toEqual(['new\n', '']);
  },
);

itWith('git-crypt', 'git-lfs')(
  'finds a secret in what would be pushed readable, and masks the text of encrypted files',
  async () => {
    const { repository, start } = await addProject(countersign, {
      'countersign.yml': 'setup: mkdir made && touch made/a\nchecks:\n  test: cat vault/*\n',
      '.gitignore': 'made/\n',
      'open.yml': 'apiVersion: v1\n',
    });
    repository.git('crypt', 'init');
    repository.git('lfs', 'install', '--local');
    repository.commit('Filters', {
      '.gitattributes': 'vault/** filter=git-crypt\n*.csv filter=lfs -text\n',
      'vault/a.test.js': 'assert(1);\n',
      'vault/a.yml': 'apiVersion: v1\nthe old launch codes\n',
    });
    const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    const session = await start();
    session.write('vault/b.txt', `the new launch codes\n${token}\n`);
    session.write('vault/a.test.js', '');
    session.write('data.csv', `name\n${token}\n`);
    session.write('copy.txt', 'apiVersion: v1\nthe old launch codes\n');

    const { validations, blockers, flags } = await session.validate();
    expect(flags).toContainEqual({ code: 'NOT_SCANNED', path: 'vault/a.test.js' });
    expect(validations.map(({ stdout }) => stdout).join('')).toContain(
      `\napiVersion: v1\n${'[REDACTED]\n'.repeat(3)}`,
    );
    expect(blockers.filter(({ code }) => code === 'SECRET')).toMatchObject([
      { message: expect.stringMatching(/^Line 2 of copy.txt .*encrypted file/) },
      { message: expect.stringMatching(/^Line 2 of data.csv/) },
    ]);

    const command = ['sh', '-c', 'echo the last launch codes > vault/c.txt'];
    await session.call('recordExec', 'RecordExecInput', { command, exitCode: 0, durationMs: 1 });
    expect(JSON.stringify(await session.get('timeline { nodes { summary data } }'))).not.toContain(
      'launch codes',
    );

    const leftBehind = async () => {
      await session.call('takeCheckpoint');
      return (await session.get('leftBehind { path }')).leftBehind;
    };
    expect(await leftBehind()).toEqual([]);
    session.write('made/a', 'patched\n');
    expect(await leftBehind()).toEqual([{ path: 'made/' }]);
  },
);

itWith('git-crypt')(
  'still finds a copy of encrypted text while a longer file stops all other work',
  async () => {
    const { repository, start } = await addProject(countersign);
    repository.git('crypt', 'init');
    repository.commit('Filters', { '.gitattributes': 'vault/** filter=git-crypt\n' });
    const session = await start();
    repository.commit('Dump', { 'vault/long.txt': '.\n'.repeat(8_000_000) });
    await expect(start()).rejects.toMatchObject({ code: 'LIMIT' });
    for (const file of ['vault/b.txt', 'copy.txt']) session.write(file, 'the new launch codes\n');
    await session.call('takeCheckpoint');
    expect(codes(await session.get())).toContain('SECRET');
  },
);

it('asks again for an approval when the merge options of the target have settled a conflict', async () => {
  const { repository, start } = await addProject(countersign, { 'a.txt': 'base\n' });
  repository.git('config', 'branch.main.mergeOptions', '-X ours');
  const session = await start();
  session.write('a.txt', 'session\n');
  session.write('b.txt', 'session\n');
  await session.ready();
  repository.commit('Theirs', { 'a.txt': 'target\n' });
  await session.call('mergeTarget');
  expect([session.read('a.txt'), codes(await session.validate())]).toEqual(['target\n', ['NOT_APPROVED']]);
});

it('blocks what a filter cannot store, until the filter is set up', async () => {
  const { repository, start } = await addProject(countersign, { '.gitattributes': 'vault/** filter=seal\n' });
  const session = await start();
  session.write('vault/b.txt', 'open\n');
  await session.call('takeCheckpoint');
  expect((await session.get()).blockers).toMatchObject([
    { code: 'NOT_RECORDED', message: expect.stringMatching(/vault\/b.txt.*seal/) },
  ]);
  repository.git('config', 'filter.seal.clean', 'tr a-z A-Z');
  expect(codes(await session.validate())).toEqual(['NOT_APPROVED']);
  expect((await session.get('file(path: "vault/b.txt") { content }')).file.content).toBe('OPEN\n');
});

it('flags new attributes, a link out of the repository and a stash', async () => {
  const session = await (await addProject(countersign, { '.gitignore': 'node_modules/\n' })).start();
  session.write('a.txt', 'stashed\n');
  execFileSync('git', ['stash'], { cwd: session.workspace, env: scrubbedEnvironment(createFolder()) });
  session.write('.gitattributes', '* -text\n');
  symlinkSync(createFolder(), `${session.workspace}/node_modules`);
  symlinkSync('a.txt', `${session.workspace}/inside`);
  await session.call('takeCheckpoint');
  expect((await session.get()).flags).toEqual([
    { code: 'GIT_RULES_CHANGED', path: '.gitattributes' },
    { code: 'LINK_LEAVES_REPOSITORY', path: 'node_modules' },
    { code: 'WILL_NOT_LAND', path: 'refs/stash' },
  ]);
});

it('gives a hook the repository’s own configuration, and a check its submodules', async () => {
  const { repository, start } = await addProject(countersign, {
    'countersign.yml': 'checks:\n  test: git -C lib log --format=%s\n',
  });
  repository.git('-c', 'protocol.file.allow=always', 'submodule', 'add', createRepository().path, 'lib');
  repository.commit('Library');
  repository.git('config', 'hooks.forbidden', 'TODO');
  repository.write(
    '.git/hooks/pre-commit',
    '#!/bin/sh\nword=$(git config hooks.forbidden) || exit 0\n! git diff --cached | grep "$word"\n',
  );
  const session = await start();
  await session.create('b.txt', 'TODO\n');
  expect(codes(await session.validate())).toContain('HOOK_FAILED');
  await session.apply({ type: 'UPDATE', path: 'b.txt', content: 'Done\n' });
  expect(codes(await session.validate())).toEqual(['NOT_APPROVED']);
});
