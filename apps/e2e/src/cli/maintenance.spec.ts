import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from 'pg';
import { addProject, mutate, Session } from '../api/testing/sessions';
import { Countersign, createCountersign, eventually, Repository, startCountersign } from '../harness';
import { held, Project, shell, statuses } from '../runs/testing/runs';

let countersign;
let project;

beforeAll(async () => {
  countersign = await startCountersign({ settings: { limits: { newFileBytes: '10kB' } } });
  project = await addProject(countersign);
});
afterAll(() => countersign.stop());

async function json(...args) {
  const { code, stdout, stderr } = await countersign.cli([...args, '--json']);
  expect({ code, said: code === 0 ? '' : stdout + stderr }).toEqual({ code: 0, said: '' });
  return JSON.parse(stdout);
}

async function sql(server, text) {
  const client = new Client(server.databaseUrl);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

async function patchOf(server, id) {
  const { stdout, code } = await server.cli(['session', 'diff', id]);
  expect(code).toBe(0);
  return stdout;
}

async function validationJob() {
  return (await json('job', 'list')).find(({ queue }) => queue === 'validation');
}

it('restores the same sessions and diffs, and goes on with the work that a pause held back', async () => {
  const landed = await project.start('Say "héllo"\n\\N\tthere');
  await landed.create('hello.txt', 'hello\n');
  await landed.ready();
  await landed.land();
  const open = await project.start();
  await open.replace('line 7\n', 'seven\n');
  await json('pause');
  await open.queue({ command: 'echo sealed' });
  expect((await countersign.cli(['status'])).stdout).toContain('Everything is paused');

  await json('job', 'cancel', (await validationJob()).id.slice(0, 8));
  const cancelled = await validationJob();
  expect(cancelled).toMatchObject({ status: 'CANCELLED', sessionId: open.id });
  await json('job', 'retry', cancelled.id);
  expect(await validationJob()).toMatchObject({ status: 'WAITING' });

  const file = path.join(countersign.userHome, 'backup.tar.gz');
  await json('backup', file);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await countersign.cli(['backup', file])).stderr).toContain('exists already');
  expect((await countersign.cli(['restore', file])).stderr).toContain('is not empty');

  const copy = await createCountersign({ role: 'server' });
  const damaged = path.join(copy.userHome, 'damaged.tar.gz');
  writeFileSync(damaged, readFileSync(file).subarray(0, -200));
  expect((await copy.cli(['restore', damaged])).stderr).toContain('is damaged');
  expect(readdirSync(copy.home).filter((name) => !name.startsWith('server.lock'))).toEqual([]);
  const used = { env: { COUNTERSIGN_DATABASE_URL: countersign.databaseUrl } };
  expect((await copy.cli(['restore', file], used)).stderr).toContain('The database is not empty');

  expect(await copy.cli(['restore', file])).toMatchObject({ code: 0, stderr: '' });
  // The worker has neither the backup's keys nor its checkpoints, and does all the work.
  const worker = new Countersign(
    { role: 'worker', env: { COUNTERSIGN_TOKEN: copy.token } },
    copy.databaseUrl,
  );
  expect((await worker.cli(['worker'])).stderr).toContain('on that folder first');
  await copy.start();
  await worker.start();
  try {
    const sessions = `{ pause { since } sessions { nodes { id prompt status tree createdAt checkpoints { id tree }
      validations(kinds: [CHECK, COMMAND]) { id status stdout } } } }`;
    expect(await copy.graphql(sessions)).toEqual(await countersign.graphql(sessions));
    expect(await patchOf(copy, open.id)).toContain('+seven');
    expect(await patchOf(copy, landed.id)).toBe(await patchOf(countersign, landed.id));
    expect(await copy.graphql('{ verifyJournal { receipts faults } }')).toEqual({
      verifyJournal: { receipts: 1, faults: [] },
    });

    const restored = new Session(copy, open.id, '');
    const ranCommand = async () =>
      (await restored.get('validations(kinds: [COMMAND]) { status stdout }')).validations;
    expect(await ranCommand()).toMatchObject([{ status: 'QUEUED' }]);
    await copy.cli(['resume']);
    await restored.settled();
    expect(await ranCommand()).toEqual([{ status: 'PASSED', stdout: 'sealed\n' }]);
    await restored.create('later.txt', 'later\n');
    const rows = await sql(copy, 'SELECT count(*) = count(DISTINCT position) AS distinct FROM checkpoints');
    expect(rows).toEqual([{ distinct: true }]);
  } finally {
    await Promise.all([copy.stop(), worker.stop()]);
    await json('resume');
    await open.settled();
  }
}, 240_000);

it('lets a step end during a pause, and starts no other', async () => {
  const planned = await Project.add(countersign, { '.gitignore': '*.go\n*.log\n' });
  const run = await planned.execute([held('first'), shell('second', 'true', { dependsOn: ['first'] })]);
  await run.begun('first');
  await countersign.graphql('mutation { pauseEverything { since } }');
  await run.release('first');
  await eventually(async () => {
    const { jobs } = await countersign.graphql('{ jobs { queue } }');
    return !jobs.some(({ queue }) => queue === 'run-execute');
  });
  expect(statuses(await run.read())).toEqual({ first: 'SUCCEEDED', second: 'PENDING' });
  await countersign.graphql('mutation { resumeEverything { since } }');
  expect(statuses(await run.ended())).toEqual({ first: 'SUCCEEDED', second: 'SUCCEEDED' });
});

it('starts no landing during a pause', async () => {
  const session = await project.start();
  await session.create('paused.txt', 'paused\n');
  await session.ready();
  await countersign.graphql('mutation { pauseEverything { since } }');
  await session.call('landSession');
  await eventually(
    async () =>
      !(await countersign.graphql('{ jobs { queue } }')).jobs.some(({ queue }) => queue === 'landing'),
  );
  expect(await session.get('status')).toEqual({ status: 'LANDING' });
  await countersign.graphql('mutation { resumeEverything { since } }');
  expect(await session.settled()).toMatchObject({ status: 'LANDED' });
});

it('removes a workspace only once a checkpoint holds its edits', async () => {
  const [ended, idle, large] = [await project.start(), await project.start(), await project.start()];
  await countersign.cli(['session', 'finalize', ended.id, '--status', 'cancelled']);
  const before = await ended.get('status tree');
  expect(before.status).toBe('CANCELLED');
  const stashed = await project.start();
  stashed.write('a.txt', 'put away\n');
  new Repository(stashed.workspace).git('stash');
  ended.write('late.txt', 'after the end\n');
  idle.write('draft.txt', 'uncommitted\n');
  idle.write('.env', 'ignored\n');
  large.write('large.bin', 'x'.repeat(20_000));
  expect((await json('clean', '--dry-run')).workspaces).toEqual([]);

  const preview = await json('clean', '--dry-run', '--ended-days', '0', '--idle-days', '0');
  const about = (session) => preview.workspaces.find(({ sessionId }) => sessionId === session.id);
  expect(about(idle)).toMatchObject({ hasNewEdits: true, ignored: ['.env'], keptBecause: null });
  expect(about(stashed).keptBecause).toContain('refs/stash');
  new Repository(stashed.workspace).git('stash', 'drop');
  expect(about(large).keptBecause).toContain('large.bin is too large');
  expect(preview.checkoutBytes).toBeGreaterThan(0);
  expect(idle.read('draft.txt')).toBe('uncommitted\n');

  // The daily job falls due while the server is down.
  await countersign.stop();
  const settings = 'limits: { newFileBytes: 10kB }\nretention: { endedDays: 0, idleDays: 0 }\n';
  countersign.writeSettings(settings);
  await sql(countersign, "UPDATE pgboss.job SET start_after = now() WHERE name = 'retention'");
  await countersign.start();
  await eventually(
    async () =>
      (await sql(countersign, "SELECT FROM journal_entries WHERE type = 'disk.cleaned'")).length > 0,
  );

  expect([ended, idle, large].map(({ workspace }) => existsSync(workspace))).toEqual([false, false, true]);
  expect(await json('disk')).toMatchObject({ workspaces: [{ sessionId: large.id }] });
  await idle.create('more.txt', 'more\n');
  expect(idle.read('draft.txt')).toBe('uncommitted\n');
  const { checkpoints, ...after } = await ended.get('status tree checkpoints { id }');
  expect(after).toEqual(before);
  const late = await countersign.cli(['session', 'diff', ended.id, '--to', checkpoints.at(-1).id]);
  expect(late.stdout + late.stderr).toContain('+after the end');
}, 240_000);

it('keeps a workspace with files in a submodule, until that folder is emptied', async () => {
  const { repository, start } = await addProject(countersign);
  repository.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},sub`);
  repository.git('commit', '--message', 'Add a submodule');
  const session = await start();
  const clean = () =>
    mutate(
      countersign,
      'cleanUp',
      'CleanUpInput',
      { sessionIds: [session.id], idleDays: 0 },
      'workspaces { keptBecause }',
    );
  session.write('sub/mine.txt', 'mine\n');
  expect((await clean()).workspaces).toEqual([{ keptBecause: expect.stringContaining('the submodule sub') }]);
  expect(session.read('sub/mine.txt')).toBe('mine\n');
  rmSync(path.join(session.workspace, 'sub/mine.txt'));
  expect((await clean()).workspaces).toEqual([{ keptBecause: null }]);
  expect(existsSync(session.workspace)).toBe(false);
});

it('removes only what the preview showed as going, as it was then', async () => {
  const sessions = [await project.start(), await project.start(), await project.start()];
  const [going, kept, changed] = sessions;
  kept.write('large.bin', 'x'.repeat(20_000));
  const input = { sessionIds: sessions.map(({ id }) => id), idleDays: 0 };
  const query = 'query ($input: CleanUpInput!) { cleanUpPreview(input: $input) { keys } }';
  const { keys } = (await countersign.graphql(query, { input })).cleanUpPreview;

  rmSync(path.join(kept.workspace, 'large.bin'));
  changed.write('.env', 'ignored, and never shown\n');
  await mutate(countersign, 'cleanUp', 'CleanUpInput', { ...input, keys }, 'freedBytes');
  expect([going, kept, changed].map(({ workspace }) => existsSync(workspace))).toEqual([false, true, true]);
});

it('keeps a workspace in which a repository was made', async () => {
  const session = await project.start();
  session.write('inner/a.txt', 'a\n');
  const inner = new Repository(path.join(session.workspace, 'inner'));
  inner.git('init');
  inner.git('-c', 'user.name=A', '-c', 'user.email=a@example.com', 'commit', '--allow-empty', '-m', 'Mine');
  const input = { sessionIds: [session.id], idleDays: 0 };
  expect(await mutate(countersign, 'cleanUp', 'CleanUpInput', input, 'workspaces { keptBecause }')).toEqual({
    workspaces: [{ keptBecause: expect.stringContaining('The repository in inner has commits') }],
  });
  expect(inner.git('log', '--format=%s')).toBe('Mine');
});
