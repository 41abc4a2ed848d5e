import { createHash } from 'node:crypto';
import { globSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { PrivateCluster } from '@countersign/workspace';
import { Session } from '../api/testing/sessions';
import { createFolder, eventually, Repository } from '../harness';
import { landedSessions, Team } from '../team/testing/team';
import { Faults, onSmallDisk, pick, processesOf, readProcess, seeded } from './testing/faults';
import { LEAVE_CHILD, Workload } from './testing/workload';

const ROUNDS = Number(process.env['FAULT_ROUNDS'] ?? 7);
const SEED = Number(process.env['FAULT_SEED'] ?? 1);
const PEOPLE = 4;
const SETTLING_MS = 300_000;

/** It prints a digest of the files that it saw, which the test compares with what landed. */
const CHECK = `${LEAVE_CHILD} sleep 0.3; LC_ALL=C sh -c "cat *.txt" | sha256sum; ! grep -l broken *.txt`;

const folder = createFolder('database');
const unmounts = [onSmallDisk(folder)];
let cluster;
let team;
let remote;
let workload;

beforeAll(
  async () => {
    cluster = await PrivateCluster.start(folder, { max_connections: '200', max_wal_size: '128MB' });
    team = new Team(cluster.url, { servers: 2, workers: 2 }, {});
    unmounts.push(...team.all.map(({ home }) => onSmallDisk(home)));
    await team.start();
    const project = await team.addProject({ 'countersign.yml': `checks:\n  test: '${CHECK}'\n` });
    remote = project.remote;
    workload = new Workload(team.servers, project.id, seeded(SEED + 1));
    const people = Promise.all(Array.from({ length: PEOPLE }, () => workload.person()));

    const random = seeded(SEED);
    const faults = new Faults(team, { cluster, folder }, random);
    const counts = {};
    // Dealt like cards, so that a short run has each kind too.
    for (let round = 0, deck = []; round < ROUNDS; round++) {
      if (deck.length === 0) deck = Object.keys(faults.kinds);
      const kind = pick(deck, random);
      deck.splice(deck.indexOf(kind), 1);
      await sleep(500 + 3000 * random());
      await faults.supervise();
      await faults.kinds[kind]();
      await faults.supervise();
      counts[kind] = (counts[kind] ?? 0) + 1;
    }

    workload.startsMore = false;
    let isSettled = false;
    const limit = setTimeout(() => workload.giveUp(), SETTLING_MS);
    void people.then(() => (isSettled = true));
    while (!isSettled) await Promise.all([faults.supervise(), sleep(500)]);
    for (const { id } of await unendedSessions()) await workload.finish(id);
    clearTimeout(limit);

    const writes = workload.started.flatMap((work) => work.writes).length;
    const done = { sessions: workload.started.length, writes, landed: landedSessions(remote).length };
    const errors = Object.fromEntries(workload.errors);
    process.stdout.write(`${JSON.stringify({ seed: SEED, faults: counts, ...done, errors }, null, 2)}\n`);
  },
  ROUNDS * 60_000 + 2 * SETTLING_MS,
);

afterAll(async () => {
  workload?.giveUp();
  await team?.stop();
  await cluster?.stop();
  for (const unmount of unmounts) unmount();
});

async function unendedSessions() {
  const query =
    '{ sessions(filter: { status: [OPEN, LANDING] }) { nodes { id status driver blockers { message } } } }';
  return (await team.servers[0].graphql(query)).sessions.nodes;
}

function read(id, fields, server = team.servers[0]) {
  return new Session(server, id, '').get(fields);
}

it('leaves no session, run or job stuck', async () => {
  expect(await unendedSessions()).toEqual([]);
  await eventually(async () => {
    expect(await team.servers[0].graphql('{ activity { activeRuns } jobs { queue status error } }')).toEqual({
      activity: { activeRuns: 0 },
      jobs: [],
    });
  });
});

it('loses no acknowledged write', async () => {
  expect(workload.started.flatMap((work) => work.writes)).not.toEqual([]);
  for (const [index, { id, isBroken, writes, notes }] of workload.started.entries()) {
    const server = team.servers[index % team.servers.length];
    const session = await read(id, 'status notes { message }', server);
    expect(session.status).toBe(isBroken ? 'CANCELLED' : 'LANDED');
    expect(session.notes.map(({ message }) => message)).toEqual(expect.arrayContaining(notes));
    for (const { checkpointId, path, content } of writes) {
      const { file } = await read(
        id,
        `file(path: "${path}", checkpointId: "${checkpointId}") { content }`,
        server,
      );
      expect(file.content).toBe(content);
      if (!isBroken) expect(`${remote.git('show', `main:${path}`)}\n`).toBe(content);
    }
  }
}, 600_000);

it('loses no acknowledged approval, and nothing that a completed run wrote', async () => {
  expect(workload.started.flatMap((work) => work.approvedTrees)).not.toEqual([]);
  for (const { id, isBroken, approvedTrees, run } of workload.started) {
    const { reviews } = await read(id, 'reviews { tree }');
    expect(reviews.map(({ tree }) => tree)).toEqual(expect.arrayContaining(approvedTrees));
    if (!run || isBroken) continue;
    const { status } = (await team.servers[0].graphql(`{ run(id: "${run.id}") { status } }`)).run;
    if (status !== 'COMPLETED') continue;
    for (const [path, line] of Object.entries(run.files))
      expect(remote.git('show', `main:${path}`)).toBe(line);
  }
}, 600_000);

it('lands nothing twice, and nothing unchecked', async () => {
  const landed = landedSessions(remote);
  const commits = remote.git('rev-list', '--reverse', 'main').split('\n').slice(1);
  expect(landed.length).toBeGreaterThan(0);
  expect([new Set(landed).size, commits.length]).toEqual([landed.length, landed.length]);
  for (const [index, commit] of commits.entries()) {
    const session = await read(landed[index], 'landedCommit validations { tree status stdout }');
    const files = remote
      .git('ls-tree', '--name-only', commit)
      .split('\n')
      .filter((name) => name.endsWith('.txt'));
    const text = `${remote.git('show', ...files.map((name) => `${commit}:${name}`))}\n`;
    expect(session.landedCommit).toBe(commit);
    expect(session.validations).toContainEqual({
      tree: remote.git('rev-parse', `${commit}^{tree}`),
      status: 'PASSED',
      stdout: expect.stringContaining(createHash('sha256').update(text).digest('hex')),
    });
  }
}, 600_000);

it('has a journal and receipts that verify', async () => {
  const [server] = team.servers;
  const first = remote.git('rev-list', '--max-parents=0', 'main');
  expect(await server.cli(['journal', 'verify'])).toMatchObject({ code: 0 });
  expect(await server.cli(['verify', `${first}..main`, '--repo', remote.path])).toMatchObject({ code: 0 });
});

it('leaves no process behind, and every repository sound', async () => {
  await team.stop();
  await eventually(
    () => expect(processesOf(team.all).map((pid) => readProcess(pid, 'cmdline'))).toEqual([]),
    10_000,
  );
  const stores = team.all.flatMap(({ home }) => globSync(`${home}/stores/*.git`));
  expect(stores).toHaveLength(team.all.length);
  for (const repository of [remote, ...stores.map((store) => new Repository(store))]) {
    expect(repository.git('fsck', '--no-dangling', '--no-progress')).toBe('');
  }
});
