import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { Client } from 'pg';
import { createRepository, eventually, startCountersign } from '../harness';
import { addProject, codes, LINES, mutate, startSession } from './testing/sessions';

const TOKEN = `ghp_${'Ab1'.repeat(12)}`;
let countersign;
let project;

beforeAll(async () => {
  countersign = await startCountersign();
  project = await addProject(countersign);
});
afterAll(() => countersign.stop());

describe('changes and checkpoints', () => {
  it('applies nothing of a batch that fails, and records the failure', async () => {
    const session = await project.start();
    const batch = session.apply(
      { type: 'DELETE', path: '.gitignore' },
      { type: 'UPDATE', path: 'a.txt', search: 'lime 7', replace: '' },
    );
    await expect(batch).rejects.toMatchObject({
      code: 'BAD_INPUT',
      message: expect.stringContaining('a.txt'),
    });
    expect(session.read('.gitignore')).toContain('.env');
    const { checkpoints, changeBatches } = await session.get('checkpoints { id } changeBatches { error }');
    expect(checkpoints).toHaveLength(1);
    expect(changeBatches).toEqual([{ error: expect.stringContaining('a.txt') }]);
  });

  it('keeps direct work that a batch or a restore overwrites', async () => {
    const session = await project.start();
    session.write('a.txt', 'by hand\n');
    await session.apply({ type: 'UPDATE', path: 'a.txt', content: 'by batch\n' });
    session.write('a.txt', 'by hand again\n');
    session.write('data/cache', 'ignored');
    const [start] = (await session.get()).checkpoints;
    await session.call('restoreCheckpoint', 'RestoreCheckpointInput', { checkpointId: start.id });

    expect([session.read('a.txt'), session.read('data/cache')]).toEqual([LINES, 'ignored']);
    const versions = [];
    for (const { id } of (await session.get()).checkpoints) {
      versions.push(
        (await session.get(`file(path: "a.txt", checkpointId: "${id}") { content }`)).file.content,
      );
    }
    expect(versions).toEqual([LINES, 'by hand\n', 'by batch\n', 'by hand again\n', LINES]);
  });

  it('rebuilds a lost workspace from the last checkpoint', async () => {
    const session = await project.start();
    const { tree } = await session.create('b.txt', 'kept\n');
    rmSync(session.workspace, { recursive: true });
    expect(await session.call('takeCheckpoint', 'SessionInput', {}, 'tree')).toEqual({ tree });
    expect(session.read('b.txt')).toBe('kept\n');
  });

  it('works in one folder of a repository', async () => {
    const repository = createRepository({
      'app/countersign.yml': 'checks:\n  here: test -f new.txt\n',
      'other.txt': '',
    });
    const { id } = await mutate(countersign, 'addProject', 'AddProjectInput', {
      path: path.join(repository.path, 'app'),
    });
    const session = await startSession(countersign, id);
    await session.create('new.txt', 'new\n');
    await session.ready();
    await session.land();
    expect(repository.read('app/new.txt')).toBe('new\n');
  });
});

describe('validations', () => {
  it('records both streams, redacted, and keeps our token from the command', async () => {
    const session = await project.start();
    const { validations } = await session.validate({
      command: `echo ${TOKEN} | tee /dev/stderr | wc -c; env; exit 3`,
    });
    expect(validations).toEqual([
      expect.objectContaining({
        check: null,
        status: 'FAILED',
        exitCode: 3,
        stderr: '[REDACTED]\n',
        stdout: expect.stringMatching(/^\s*41\n/),
      }),
    ]);
    expect(JSON.stringify(validations)).not.toMatch(/ghp_|COUNTERSIGN_(TOKEN|DATABASE_URL)/);
  });

  it('shows output while it runs, and stops on cancel or at its limit', async () => {
    const session = await project.start();
    const [{ id }] = await session.queue({ command: 'echo begun; sleep 60' });
    await eventually(async () => (await session.get()).validations[0].stdout === 'begun\n');
    await mutate(countersign, 'cancelValidation', 'ValidationInput', { validationId: id });
    const { validations } = await session.validate({ command: 'sleep 60 & wait', timeoutMs: 200 });
    expect(validations.map((one) => one.status)).toEqual(['CANCELLED', 'TIMED_OUT']);
  });

  it('reuses a pass on the same tree, unless it is forced to run', async () => {
    const [first, second] = [await project.start(), await project.start()];
    for (const session of [first, second]) await session.create('same.txt', 'same\n');
    await first.validate();
    expect(await second.queue()).toEqual([expect.objectContaining({ status: 'PASSED' })]);
    expect((await second.validate({ force: true })).validations.map((one) => one.reused)).toEqual([
      true,
      false,
    ]);
  });

  it('marks a check that rewrites files as stale, and lets its changes be taken', async () => {
    const { start } = await addProject(countersign, {
      'countersign.yml': 'checks:\n  format: echo tidy > b.txt\n',
    });
    const session = await start();
    await session.create('b.txt', 'untidy\n');
    const [{ id, status }] = (await session.validate()).validations;
    expect([status, session.read('b.txt')]).toEqual(['STALE', 'untidy\n']);
    await mutate(countersign, 'takeValidationChanges', 'ValidationInput', { validationId: id });
    expect(codes(await session.validate())).toEqual(['NOT_APPROVED']);
  });

  it('prepares the workspace and the checks, and never commits what it copied', async () => {
    const rules =
      'setup: mkdir -p data && cp local.cfg data/\ncopy: [local.cfg]\nchecks:\n  test: test -s data/local.cfg\n';
    const { start, repository } = await addProject(countersign, { 'countersign.yml': rules });
    repository.write('local.cfg', 'mine\n');
    const session = await start();
    await session.settled();
    expect(session.read('data/local.cfg')).toBe('mine\n');
    await session.create('b.txt', 'b\n');
    await session.ready();
    await session.land();
    expect(repository.git('show', '--name-only', '--format=')).toBe('b.txt');
  });
});

describe('ending a session', () => {
  const finalize = (session, status, summary?) =>
    session.call('finalizeSession', 'FinalizeSessionInput', { status, summary });

  it('refuses a decision or an edit that began from something older', async () => {
    const session = await project.start('Add b');
    const { tree, commitMessage } = await session.get('tree commitMessage');
    const { version } = (await session.get('project { version }')).project;
    const debt = await mutate(
      countersign,
      'registerDebt',
      'RegisterDebtInput',
      { projectId: project.id, text: 'Slow' },
      'id version',
    );
    const place = { path: 'a.txt', line: 1 };
    const comment = await session.call('addComment', 'AddCommentInput', { ...place, body: 'Why?' });
    const edits = {
      editComment: { commentId: comment.id, body: 'Mine', replaces: 'Why?' },
      setSessionTarget: { sessionId: session.id, targetBranch: 'main', replaces: 'release' },
      setCommitMessage: { sessionId: session.id, message: 'Mine', replaces: commitMessage },
      updateDebt: { debtId: debt.id, note: 'Mine', version: debt.version },
      setProject: { projectId: project.id, targetBranch: 'main', version: `${version}0` },
      finalizeSession: { sessionId: session.id, status: 'CANCELLED', tree },
    };
    const send = (name) =>
      mutate(countersign, name, `${name[0].toUpperCase()}${name.slice(1)}Input`, edits[name]);
    await Promise.all(['editComment', 'setCommitMessage', 'updateDebt'].map(send));
    session.write('b.txt', 'unseen\n');
    for (const name of Object.keys(edits)) await expect(send(name)).rejects.toMatchObject({ code: 'STALE' });
  });

  it('completes only with passing checks, on a branch and with a log', async () => {
    const session = await project.start(`Add b with ${TOKEN}`, { metadata: { ticket: 7 } });
    await session.call('addPlanStep', 'AddPlanStepInput', { title: 'Write it' });
    await session.create('b.txt', 'completed\n');
    await expect(finalize(session, 'COMPLETED')).rejects.toMatchObject({ code: 'GATE_CLOSED' });
    await expect(finalize(session, 'LANDED')).rejects.toMatchObject({ code: 'BAD_INPUT' });
    await session.validate();
    await finalize(session, 'COMPLETED', { by: 'script' });
    await session.call('addNote', 'AddNoteInput', { message: 'After\0wards' });

    const { branch, summary, narrative } = await session.get();
    expect(project.repository.git('show', `${branch}:b.txt`)).toBe('completed');
    expect(summary).toEqual({ by: 'script' });
    expect(narrative).toMatch(/Write it.*b\.txt.*test passed.*Completed/);
    const log = JSON.parse(
      readFileSync(path.join(countersign.home, 'logs/change-sessions', `${session.id}.json`), 'utf8'),
    );
    expect(log).toMatchObject({
      status: 'COMPLETED',
      prompt: 'Add b with [REDACTED]',
      metadata: { ticket: 7 },
      notes: [{ level: 'INFO' }],
    });
    expect((await session.questions()).map((question) => question.status)).toEqual(['WITHDRAWN']);
    await expect(session.create('c.txt', '')).rejects.toMatchObject({ code: 'CONFLICT' });
  });

  it('exports a patch that git applies, with work that was never checkpointed', async () => {
    const session = await project.start();
    session.write('latin.txt', Buffer.from('caf\xE9\n', 'latin1'));
    await finalize(session, 'FAILED');
    const response = await fetch(`${countersign.url}/sessions/${session.id}/patch`, {
      headers: { authorization: `Bearer ${countersign.token}` },
    });
    const copy = createRepository();
    copy.write('change.patch', Buffer.from(await response.arrayBuffer()));
    copy.git('apply', 'change.patch');
    expect(readFileSync(path.join(copy.path, 'latin.txt'), 'latin1')).toBe('caf\xE9\n');
  });
});

it('filters, searches and pages, newest first', async () => {
  const { id: projectId, start } = await addProject(countersign);
  for (const prompt of ['Fix 100% of it', 'Fix 100 things', 'Add docs']) await start(prompt);
  const list = async (filter, after?) => {
    const query =
      'query ($filter: SessionFilter, $after: String) { sessions(filter: $filter, first: 2, after: $after) { nodes { prompt } pageInfo { hasNextPage endCursor } } }';
    const { nodes, pageInfo } = (
      await countersign.graphql(query, { filter: { projectId, ...filter }, after })
    ).sessions;
    return { prompts: nodes.map((node) => node.prompt), ...pageInfo };
  };
  const first = await list({});
  expect(first).toMatchObject({ prompts: ['Add docs', 'Fix 100 things'], hasNextPage: true });
  expect(await list({}, first.endCursor)).toMatchObject({ prompts: ['Fix 100% of it'], hasNextPage: false });
  expect((await list({ search: 'fix 100%' })).prompts).toEqual(['Fix 100% of it']);
  expect((await list({ status: ['LANDED'] })).prompts).toEqual([]);
});

it('chains who did what, and shows tampering', async () => {
  const session = await project.start();
  await session.create('b.txt', 'journal\n');
  expect(await session.get('journalFaults timeline { nodes { type actor } }')).toEqual({
    journalFaults: [],
    timeline: {
      nodes: ['checkpoint.created', 'session.started'].map((type) => ({ type, actor: 'Operator' })),
    },
  });
  const database = new Client(countersign.databaseUrl);
  await database.connect();
  try {
    await expect(database.query('DELETE FROM journal_entries')).rejects.toThrow('append-only');
    await database.query(
      'UPDATE journal_payloads SET body = \'{"summary":"","data":{}}\' WHERE entry_id IN (SELECT id FROM journal_entries WHERE aggregate_id = $1 AND sequence = 2)',
      [session.id],
    );
  } finally {
    await database.end();
  }
  expect((await session.get()).journalFaults).toEqual(['The content of entry 2 was edited.']);
});
