import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { REDACTION_MASK } from '@countersign/core';
import { createRepository, startCountersign } from '../harness';
import { startMockModel, toolCall } from '../harness/mock-model';
import { StartedRun } from '../tools/testing/runs';
import { chunk, runPackage, SETTINGS } from './testing/packages';
import { addProject, codes, FILES, mutate, Session, startSession } from './testing/sessions';

const SERVER_SECRET = 'plain words from the server';
const COPIED_SECRET = 'plain words from a file';
const CLOSED = { code: 'GATE_CLOSED' };
const PAY = {
  'web/countersign.yml': "checks:\n  test: 'true'\n",
  'pay/countersign.yml': "checks:\n  test: '! grep cheap v'\nprotected: [keys]\n",
  'pay/v': 'dear\n',
};

let countersign;
let model;

beforeAll(async () => {
  model = await startMockModel();
  countersign = await startCountersign({
    env: { ...model.env, SHOP_PASSWORD: SERVER_SECRET },
    settings: { ...SETTINGS, models: { mock: model.settings('mock') } },
  });
});
afterAll(async () => {
  await countersign.stop();
  await model.stop();
});

async function approved(files?) {
  const project = await addProject(countersign, files);
  const session = await project.start();
  await session.create('b.txt', 'b\n');
  await session.ready();
  return { ...project, session };
}

async function sessionIn(repository, folder) {
  const input = { path: path.join(repository.path, folder) };
  return startSession(countersign, (await mutate(countersign, 'addProject', 'AddProjectInput', input)).id);
}

async function finalReview(work) {
  const { reviewSession } = await work.until('IN_REVIEW');
  return new Session(countersign, reviewSession.id, '');
}

describe('the latest decision', () => {
  it('ends an earlier approval, also of content that the session goes back to', async () => {
    const { session } = await approved();
    const { tree } = await session.create('g.txt', 'g\n');
    await session.call('requestChanges', 'ReviewSessionInput', { tree });
    expect((await session.get('gate { stages { name state } }')).gate.stages).toContainEqual({
      name: 'APPROVAL',
      state: 'PENDING',
    });

    await session.apply({ type: 'DELETE', path: 'g.txt' });
    await expect(session.land()).rejects.toMatchObject(CLOSED);
    expect((await session.get()).reviews[0]).toMatchObject({ decision: 'APPROVED', outdated: true });
    await session.approve();
    expect((await session.land()).status).toBe('LANDED');
  });

  it('covers the commit message, which the next question shows', async () => {
    const { session, repository } = await approved();
    await session.call('setCommitMessage', 'SetCommitMessageInput', { message: 'Audited by all' });
    await expect(session.land()).rejects.toMatchObject(CLOSED);
    await expect(session.approve({ commitMessage: 'Change things' })).rejects.toMatchObject({
      code: 'STALE',
    });

    await session.validate();
    const { questions } = await countersign.graphql(
      `{ questions(filter: { sessionId: "${session.id}", status: [OPEN] }) { nodes { id details } } }`,
    );
    expect(questions.nodes).toMatchObject([{ details: expect.stringContaining('Audited by all') }]);
    const answer = { questionId: questions.nodes[0].id, answer: 'approve' };
    await mutate(countersign, 'answerQuestion', 'AnswerQuestionInput', answer);
    await session.settled();
    expect(repository.git('log', '-1', '--format=%s')).toBe('Audited by all');
  });

  it('is asked for with the message as a hook has rewritten it', async () => {
    const { repository, start } = await addProject(countersign);
    const hook = path.join(repository.path, '.git/hooks/commit-msg');
    mkdirSync(path.dirname(hook), { recursive: true });
    writeFileSync(hook, '#!/bin/sh\nsed -i "1s/^/SHOP-1 /" "$1"\n', { mode: 0o755 });
    const session = await start();
    await session.create('b.txt', 'b\n');
    await session.ready();

    expect((await session.get('gate { commitMessage }')).gate.commitMessage).toBe('SHOP-1 Change things');
    await session.land();
    expect(repository.git('log', '-1', '--format=%s')).toBe('SHOP-1 Change things');
  });
});

describe('the rules', () => {
  it('are those nearest above each changed file, whichever project the session is of', async () => {
    const session = await sessionIn(createRepository(PAY), 'web');
    session.write('page', 'page\n');
    session.write('../pay/v', 'cheap\n');
    session.write('../pay/keys', 'key\n');
    const { validations, flags, blockers } = await session.validate();

    expect(validations.map(({ check, status }) => `${check} ${status}`).sort()).toEqual([
      'pay/test FAILED',
      'test PASSED',
    ]);
    expect(flags).toEqual([{ code: 'PROTECTED_PATH', path: 'pay/keys' }]);
    expect(codes({ blockers })).toEqual(['CHECK_FAILED', 'FLAGGED', 'NOT_APPROVED']);
  });

  it('of a folder that the change removes leave the decision to a person', async () => {
    const session = await sessionIn(createRepository(PAY), 'web');
    rmSync(path.join(session.workspace, '../pay'), { recursive: true });
    expect(codes(await session.validate())).toEqual(['FLAGGED', 'NOT_APPROVED']);
  });

  it('of another folder can ask for a proof and for another approver', async () => {
    const rules = 'approver: another\nprofiles:\n  all: { paths: [.], checks: [test], proof: required }\n';
    const repository = createRepository({
      ...PAY,
      'pay/countersign.yml': PAY['pay/countersign.yml'] + rules,
    });
    const session = await sessionIn(repository, 'web');
    session.write('../pay/v', 'dearer\n');

    expect(await countersign.cli(['session', 'validate', session.id])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('NOT_PROVED'),
    });
    await expect(session.approve()).rejects.toMatchObject({ code: 'FORBIDDEN' });
  });

  it('of the root hold for a project in a folder that has none, with what they copy', async () => {
    const repository = createRepository({
      'countersign.yml': 'copy: [local.ini]\nchecks:\n  root: test -e local.ini && ! grep broken ui/a\n',
      'ui/package.json': '{ "scripts": { "test": "true" } }',
    });
    repository.write('local.ini', 'mine\n');
    const session = await sessionIn(repository, 'ui');
    session.write('a', 'broken\n');
    await session.settled();
    expect((await session.validate()).validations).toMatchObject([{ check: 'root', status: 'FAILED' }]);

    session.write('a', 'fine\n');
    await session.ready();
    await session.land();
    expect(repository.git('show', '--format=', '--name-only')).toBe('ui/a');
  });

  it('come from the session’s own target, which the landing names', async () => {
    const { id: projectId, repository, start } = await addProject(countersign);
    const session = await start();
    await session.create('b.txt', 'broken\n');
    repository.git('switch', '-qc', 'light');
    repository.commit('Lighter', { 'countersign.yml': "checks:\n  test: 'true'\n" });
    await mutate(countersign, 'setTargetBranch', 'SetTargetBranchInput', {
      projectId,
      targetBranch: 'light',
    });
    expect(codes(await session.validate())).toContain('CHECK_FAILED');

    session.write('b.txt', 'fine\n');
    expect((await countersign.cli(['land', session.id, '--yes'])).stdout).toContain('Landed on main');
  });

  it('of a package stay those of the target that it was approved for', async () => {
    const work = await runPackage(countersign, {
      stopAfter: ['api'],
      chunks: [chunk('api'), chunk('ui', { dependsOn: ['api'] })],
    });
    await work.question(/stop after api/);
    work.repository.git('switch', '-qc', 'light');
    work.repository.commit('Lighter', { 'countersign.yml': "checks:\n  light: 'true'\n" });
    await mutate(countersign, 'setTargetBranch', 'SetTargetBranchInput', {
      projectId: work.projectId,
      targetBranch: 'light',
    });
    await work.answer(/stop after api/, 'continue');

    const review = await finalReview(work);
    const { chunks } = await work.until('IN_REVIEW');
    const last = new Session(countersign, chunks[1].session.id, '');
    expect((await last.get()).validations.map(({ check }) => check)).not.toContain('light');
    expect((await review.get('targetBranch')).targetBranch).toBe('main');
  });
});

describe('history', () => {
  it('does not get back a commit that was dropped from under a package', async () => {
    const work = await runPackage(countersign, { chunks: [chunk('api')] }, {}, (repository) =>
      repository.commit('Leak', { 'leak.md': 'leak\n' }),
    );
    const review = await finalReview(work);
    work.repository.git('reset', '-q', '--hard', 'HEAD^');
    await review.ready();
    await review.land();

    expect(work.repository.git('log', '--format=%s', 'main').split('\n')).toEqual(['Export', 'Start']);
    expect([work.repository.exists('api.txt'), work.repository.exists('leak.md')]).toEqual([true, false]);
    expect(await countersign.cli(['verify', '--repo', work.repository.path])).toMatchObject({ code: 0 });
  });

  it('of another repository at the project’s path takes no old approval', async () => {
    const { session, repository } = await approved();
    const other = createRepository({ ...FILES, 'other.md': 'other\n' });
    renameSync(repository.path, `${repository.path}-away`);
    renameSync(other.path, repository.path);

    await expect(session.land()).rejects.toMatchObject(CLOSED);
    await expect(session.call('mergeTarget')).rejects.toMatchObject({ code: 'CONFLICT' });
    expect(codes(await session.get())).toEqual(['UNRELATED_TARGET']);
  });

  it('that was rewritten from its root is still the same repository’s', async () => {
    const { session, repository } = await approved();
    repository.git('commit', '-q', '--amend', '-m', 'Start again');
    expect((await session.land()).status).toBe('LANDED');
  });
});

it('shows why a package holds a session back, and lets nobody land it', async () => {
  const work = await runPackage(
    countersign,
    { chunks: [chunk('api')] },
    { 'qa.sh': 'block scope_change More' },
  );
  const session = new Session(countersign, (await work.until('WAITING')).chunks[0].session.id, '');
  await session.approve();

  await expect(session.land()).rejects.toMatchObject(CLOSED);
  expect((await session.get('blockers { code label stage waivable agentCanFix }')).blockers).toEqual([
    {
      code: 'HELD_BY_PACKAGE',
      label: 'Waits for its package',
      stage: 'TARGET',
      waivable: false,
      agentCanFix: false,
    },
  ]);
});

describe('a project’s secrets', () => {
  async function withDotenv() {
    const project = await addProject(countersign, {
      'countersign.yml': `${FILES['countersign.yml']}copy: [.env]\n`,
    });
    project.repository.write('.env', `PAY_TOKEN="${COPIED_SECRET}"\n`);
    return project;
  }

  it('are blockers in a diff, whatever they look like', async () => {
    const session = await (await withDotenv()).start();
    await session.create('b.txt', `${SERVER_SECRET}\n`);
    await session.create('c.txt', `${COPIED_SECRET}\n`);
    const { blockers } = await session.validate();

    expect(codes({ blockers })).toEqual(['SECRET', 'SECRET', 'NOT_APPROVED']);
    expect(JSON.stringify(blockers)).not.toContain('plain words');
  });

  it('are kept out of a prompt and a commit message', async () => {
    const session = await (await withDotenv()).start(`Use ${COPIED_SECRET}`);
    await session.call('setCommitMessage', 'SetCommitMessageInput', { message: `Used ${COPIED_SECRET}` });
    expect(await session.get('prompt commitMessage')).toEqual({
      prompt: `Use ${REDACTION_MASK}`,
      commitMessage: `Used ${REDACTION_MASK}`,
    });
  });

  it('reach neither a model nor a transcript', async () => {
    model.queue('mock', [toolCall('read_file', { path: '.env' }), `It is ${COPIED_SECRET}.`]);
    const input = { mode: 'AGENT', maxIterations: 1, agent: 'mock' };
    const { session } = await (
      await StartedRun.start(countersign, (await withDotenv()).repository, input)
    ).ended();
    const stored = await new Session(countersign, session.id, '').get(
      'conversations { turns { reply } transcript { entries { text input output } } }',
    );

    for (const text of [model.requests('mock'), stored].map((value) => JSON.stringify(value))) {
      expect(text).toContain(REDACTION_MASK);
      expect(text).not.toContain(COPIED_SECRET);
    }
  });
});
