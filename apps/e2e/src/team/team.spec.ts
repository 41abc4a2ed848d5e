import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from 'pg';
import { io } from 'socket.io-client';
import { stringify } from 'yaml';
import { chunk, SETTINGS, WorkPackage } from '../api/testing/packages';
import { codes, LINES, mutate, Session, startSession } from '../api/testing/sessions';
import { SITE } from '../api/testing/site';
import { Countersign, createCountersign, createDatabase, createFolder, eventually } from '../harness';
import { landedSessions, Team } from './testing/team';

let team: Team;
let first: Countersign;
let second: Countersign;

beforeAll(async () => {
  // Without a sandbox, a script can tell the test which worker runs it.
  const settings = { ...SETTINGS, sandbox: 'off', concurrency: { validationsPerProject: 3 } };
  team = new Team(await createDatabase(), { servers: 2, workers: 2 }, settings);
  await team.start();
  [first, second] = team.servers;
});
afterAll(() => team.stop());

/** Shell text that, the first time, notes its worker's HOME and then waits until it is let go. */
function holdOnce() {
  const folder = createFolder('hold');
  const [home, go] = ['home', 'go'].map((name) => path.join(folder, name));
  return {
    script: `if [ ! -e ${home} ]; then echo "$HOME" > ${home}; until [ -e ${go} ]; do sleep 0.1; done; fi`,
    worker: () =>
      eventually(
        () => team.workers.find((one) => readFileSync(home, 'utf8') === `${one.userHome}\n`) ?? null,
      ),
    release: () => writeFileSync(go, ''),
  };
}

function onOther(session: Session): Session {
  return new Session(second, session.id, '');
}

it('finishes a work package although a worker is killed', async () => {
  const hold = holdOnce();
  const { id: projectId, remote } = await team.addProject({
    'countersign.yml': "setup: mkdir -p data\nchecks:\n  test: '! grep -l broken *.txt'\n",
    'developer.sh': `[ -d data ] || exit 1; [ $key = page ] && { ${hold.script}; }; echo done > $key.txt; echo Done.`,
    'qa.sh': 'pass',
  });
  const text = stringify({ title: 'Export', chunks: [chunk('api'), chunk('page', { dependsOn: ['api'] })] });
  const { id } = await mutate(first, 'importWorkPackage', 'ImportWorkPackageInput', { projectId, text });
  await new WorkPackage(first, id, remote, projectId).call('approveWorkPackage');

  const victim = await hold.worker();
  await victim.kill();
  const work = new WorkPackage(second, id, remote, projectId);
  await work.until('IN_REVIEW');
  await work.answer(/^Land/, 'approve');
  await work.until('COMPLETED');
  await victim.start();

  expect(['api', 'page'].map((key) => remote.git('show', `main:${key}.txt`))).toEqual(['done', 'done']);
  expect(remote.git('for-each-ref', '--format=%(refname)').split('\n')).toEqual([
    `refs/heads/countersign/package-${id.slice(0, 8)}`,
    'refs/heads/main',
    'refs/notes/countersign',
  ]);
  // A worker signed it, and a server's key verifies it.
  expect(await second.cli(['verify', '--repo', remote.path])).toMatchObject({ code: 0 });
});

it('shares a session between servers, and loses no edit on either', async () => {
  const { id, remote } = await team.addProject();
  const session = await startSession(first, id);
  const socket = io(first.url, { auth: { token: first.token } });
  await socket.emitWithAck('watch', { kind: 'session', id: session.id });
  const invalidated = new Promise((resolve) => socket.once('invalidate', resolve));

  session.write('by-hand.txt', 'mine\n');
  const { tree } = await onOther(session).replace('line 1\n', 'one\n');
  expect(await invalidated).toMatchObject({ kind: 'session', id: session.id });
  socket.close();
  expect(() => remote.git('cat-file', '-e', tree)).toThrow();
  await session.queue();
  expect([session.read('a.txt').slice(0, 4), session.read('by-hand.txt')]).toEqual(['one\n', 'mine\n']);

  session.write('a.txt', LINES.replace('line 1\n', 'here\n'));
  await onOther(session).replace('one\n', 'there\n');
  await session.ready();
  const { checkpoints } = await session.get('checkpoints { id description }');
  const aside = checkpoints.find(({ description }) => description === 'Edits left on another machine');
  const { file } = await onOther(session).get(`file(path: "a.txt", checkpointId: "${aside.id}") { content }`);
  expect(file.content).toMatch(/^here\n/);

  expect((await onOther(session).land()).status).toBe('LANDED');
  expect([remote.git('show', 'main:a.txt').slice(0, 6), remote.git('show', 'main:by-hand.txt')]).toEqual([
    'there\n',
    'mine',
  ]);
});

it('shows and stops a dev server that a worker runs', async () => {
  const session = await startSession(first, (await team.addProject(SITE)).id);
  const start = (name) =>
    first.cli(['action', 'run', session.id, 'start_service', `service=${name}`, '--yes']);
  expect([await start('web'), await start('broken')]).toMatchObject([{ code: 0 }, { code: 1 }]);
  const { services } = await onOther(session).get('services { state port }');
  expect(services).toMatchObject([{ state: 'READY' }, { state: 'FAILED' }]);
  const input = `{ sessionId: "${session.id}", name: "web" }`;
  await eventually(async () => {
    const { serviceOutput } = await second.graphql(`{ serviceOutput(input: ${input}) { text } }`);
    return serviceOutput.text === 'listening\n';
  });
  const { health } = await second.graphql('{ health { kind status } }');
  expect(health.filter(({ kind }) => kind === 'Dev server').map(({ status }) => status)).toEqual([
    'FAILING',
    'WORKING',
  ]);

  await onOther(session).call('stopService', 'ServiceInput', { name: 'web' });
  await expect(fetch(`http://127.0.0.1:${services[0].port}`)).rejects.toThrow('fetch failed');
  expect((await session.get('services { state }')).services[0].state).toBe('STOPPED');
});

it('counts a job that a worker holds through a pause as waiting', async () => {
  const session = await startSession(first, (await team.addProject()).id);
  await session.create('b.txt', 'new\n');
  await first.graphql('mutation { pauseEverything { since } }');
  await session.queue();
  const client = new Client(first.databaseUrl);
  await client.connect();
  const taken = "SELECT FROM pgboss.job WHERE name = 'validation' AND state = 'active'";
  await eventually(async () => (await client.query(taken)).rowCount > 0).finally(() => client.end());
  const { jobs } = await second.graphql('{ jobs { queue status } }');
  await second.graphql('mutation { resumeEverything { since } }');
  expect(jobs.find(({ queue }) => queue === 'validation').status).toBe('WAITING');
  expect((await session.settled()).validations).toMatchObject([{ status: 'PASSED' }]);
});

it('lands twenty sessions at once, or states their conflict, within the project’s limit', async () => {
  const running = createFolder('running');
  const check = `touch ${running}/$$; ls ${running} | wc -l; sleep 0.2; rm ${running}/$$`;
  const { id, remote } = await team.addProject({ 'countersign.yml': `checks:\n  test: ${check}\n` });
  const sessions = await Promise.all(
    Array.from({ length: 20 }, async (_, index) => {
      const session = await startSession(team.servers[index % 2], id);
      await (index < 3
        ? session.replace('line 1\n', `by ${index}\n`)
        : session.create(`${index}.md`, 'new\n'));
      await session.ready();
      return session;
    }),
  );
  await Promise.all(sessions.map((session) => session.call('landSession')));
  const ended = [];
  for (const session of sessions) ended.push(await session.settled());

  const landed = ended.filter(({ status }) => status === 'LANDED');
  expect(landedSessions(remote).sort()).toEqual(landed.map((session) => session.id).sort());
  expect(ended.filter((session) => !landed.includes(session)).map(codes)).toEqual([
    expect.arrayContaining(['CONFLICT']),
    expect.arrayContaining(['CONFLICT']),
  ]);
  const atOnce = ended.flatMap(({ validations }) => validations.map(({ stdout }) => Number(stdout)));
  expect(Math.max(...atOnce)).toBeLessThanOrEqual(3);
  expect(readdirSync(running)).toEqual([]);
}, 240_000);

it('lets no worker write that stalled and came back', async () => {
  const hold = holdOnce();
  const { id: projectId } = await team.addProject({
    'developer.sh': `${hold.script}; echo late > by.txt; echo Done.`,
  });
  const session = await startSession(first, projectId);
  await first.cli(['session', 'prompt', session.id, 'Write', '--detach']);
  const stalled = await hold.worker();
  process.kill(stalled.server.pid, 'SIGSTOP');
  hold.release();
  await eventually(() => existsSync(path.join(stalled.home, 'workspaces', session.id, 'by.txt')));

  await eventually(async () => (await session.get('driver')).driver === null);
  await session.create('later.txt', 'later\n');
  const record = () => session.get('tree file(path: "by.txt") { content } timeline { nodes { summary } }');
  const before = await record();
  const { code, stderr } = await stalled.server.signal('SIGCONT');
  expect([code, stderr]).toEqual([1, expect.stringContaining('others have taken its work')]);
  expect(before.file).toBeNull();
  expect(await record()).toEqual(before);
  await stalled.start();
});

it('expels no one when the database’s clock jumps', async () => {
  const database = new Client(first.databaseUrl);
  await database.connect();
  const { rows } = await database.query(
    `UPDATE processes SET seen_at = seen_at - interval '1 hour' WHERE NOT expelled RETURNING id`,
  );
  const heard = `SELECT FROM processes WHERE NOT expelled AND seen_at > now() - interval '1 minute'`;
  await eventually(
    async () => expect((await database.query(heard)).rowCount).toBe(rows.length),
    20_000,
  ).finally(() => database.end());
});

it('pushes nothing when the intent to land was not committed', async () => {
  const { id, remote } = await team.addProject();
  const session = await startSession(first, id);
  await session.create('b.txt', 'new\n');
  await session.ready();
  // What a worker meets when it is expelled, or PostgreSQL dies, just before that commit.
  const database = new Client(first.databaseUrl);
  await database.connect();
  await database.query(`
    CREATE FUNCTION cut_off() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(5); RETURN NULL; END';
    CREATE CONSTRAINT TRIGGER cut_off AFTER UPDATE ON landings INITIALLY DEFERRED
      FOR EACH ROW WHEN (NEW.status = 'MOVING') EXECUTE FUNCTION cut_off()`);
  const stopped = await session.land();
  await database.query('DROP FUNCTION cut_off CASCADE').finally(() => database.end());

  expect([codes(stopped), landedSessions(remote)]).toEqual([['COMMIT_FAILED'], []]);
  expect((await session.land()).status).toBe('LANDED');
  expect(landedSessions(remote)).toEqual([session.id]);
});

it('completes a clone that was begun while the remote was out of reach', async () => {
  const { id, remote } = await team.addProject();
  const landed = await startSession(first, id);
  await landed.create('b.txt', 'new\n');
  await landed.ready();
  await landed.land();
  const session = onOther(await startSession(first, id));
  const read = () => session.get('file(path: "a.txt") { content }');

  renameSync(remote.path, `${remote.path}.away`);
  await expect(read()).rejects.toThrow();
  renameSync(`${remote.path}.away`, remote.path);
  expect((await eventually(read, 20_000)).file.content).toBe(LINES);
});

it('lets a worker finish its check after SIGTERM', async () => {
  const hold = holdOnce();
  const { id } = await team.addProject({
    'countersign.yml': 'checks:\n  test: sh check.sh\n',
    'check.sh': `${hold.script}; echo "$HOME"`,
  });
  const session = await startSession(first, id);
  await session.create('b.txt', 'new\n');
  await session.queue();
  const worker = await hold.worker();
  const stopped = worker.server.signal('SIGTERM');
  await eventually(async () => {
    const { health } = await second.graphql('{ health { detail } }');
    return health.some(({ detail }) => detail.includes('finishing its work'));
  });
  expect((await fetch(new URL('/health', worker.url))).status).toBe(503);
  hold.release();
  expect((await stopped).code).toBe(0);
  expect((await session.get()).validations).toMatchObject([
    { status: 'PASSED', stdout: `${worker.userHome}\n` },
  ]);
});

it('says what a process or a URL lacks', async () => {
  const stranger = new Countersign({}, first.databaseUrl);
  expect(await stranger.cli(['worker'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('the same COUNTERSIGN_TOKEN'),
  });
  const alone = await createCountersign({ privateDatabase: true });
  expect(await alone.cli(['worker'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('COUNTERSIGN_DATABASE_URL'),
  });

  const add = (url) => mutate(first, 'addProject', 'AddProjectInput', { path: url });
  await expect(add('https://me:secret@127.0.0.1:1/a.git')).rejects.toThrow('holds credentials');
  await expect(add('ext::sh -c true')).rejects.toThrow('not a git URL');
  await expect(add(`file://${createFolder()}`)).rejects.toThrow('git ls-remote');
});

it('blocks on a push that the remote refuses, and lands once it is allowed', async () => {
  const { id, remote } = await team.addProject();
  remote.write('hooks/pre-receive', '#!/bin/sh\n[ -e allowed ] || { echo Protected branch; exit 1; }\n');
  const session = await startSession(first, id);
  await session.create('b.txt', 'new\n');
  await session.ready();
  expect((await session.land()).blockers).toMatchObject([
    { code: 'TARGET_BUSY', message: expect.stringContaining('Protected branch') },
  ]);
  remote.write('allowed', '');
  expect((await session.land()).status).toBe('LANDED');
});
