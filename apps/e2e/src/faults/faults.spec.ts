import { createHash } from 'node:crypto';
import { globSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { PrivateCluster } from '@countersign/workspace';
import { Session } from '../api/testing/sessions';
import { createFolder, eventually, Repository } from '../harness';
import { landedSessions, Team } from '../team/testing/team';
import { seeded } from './testing/chance';
import { Faults, onSmallDisk } from './testing/faults';
import { allProcesses, commandOf, ownerOf } from './testing/processes';
import { projectFiles } from './testing/project';
import { Workload } from './testing/workload';

const ROUNDS = Number(process.env['FAULT_ROUNDS'] ?? 11);
const SEED = Number(process.env['FAULT_SEED'] ?? 1);
const PEOPLE = 4;
const SETTLING_MS = 300_000;

/** What a failed step or run may say, with the faults that can cause that. */
const EXPLANATIONS = [
  { says: /stopped (while|during)|interrupted/i, after: /kill|expelled|PostgreSQL/ },
  { says: /no space left|disk.* is full/i, after: /fill/ },
];
/** How long after a fault was mended its effects may still be found. */
const AFTERMATH_MS = 30_000;

const folder = createFolder('database');
const unmounts = [onSmallDisk(folder)];
let cluster;
let team;
let remote;
let workload;
let faults;

beforeAll(
  async () => {
    cluster = await PrivateCluster.start(folder, { max_connections: '200', max_wal_size: '128MB' });
    team = new Team(cluster.url, { servers: 2, workers: 2 }, {});
    unmounts.push(...team.all.map(({ home }) => onSmallDisk(home)));
    await team.start();
    const project = await team.addProject(projectFiles());
    remote = project.remote;
    workload = new Workload(team.servers, project.id, seeded(SEED + 1));
    const people = Promise.all(Array.from({ length: PEOPLE }, () => workload.person()));

    faults = new Faults(team, workload, { cluster, folder }, seeded(SEED));
    await eventually(() => workload.started.some(({ state }) => state?.status === 'LANDED'));
    for (let round = 0; round < ROUNDS; round++) await faults.injectNext();

    workload.startsMore = false;
    let isSettled = false;
    const limit = setTimeout(() => workload.giveUp(), SETTLING_MS);
    void people.then(() => (isSettled = true));
    while (!isSettled) await Promise.all([faults.supervise(), sleep(500)]);
    for (const { id } of await unendedSessions()) await workload.finish(id);
    clearTimeout(limit);

    process.stdout.write(`${JSON.stringify(summary(), null, 2)}\n`);
  },
  ROUNDS * 60_000 + 2 * SETTLING_MS,
);

afterAll(async () => {
  workload?.giveUp();
  await team?.stop();
  await cluster?.stop();
  for (const unmount of unmounts) unmount();
});

function summary() {
  const countsOf = (words) =>
    Object.fromEntries([...Map.groupBy(words, String)].map(([word, { length }]) => [word, length]));
  return {
    seed: SEED,
    faults: countsOf(faults.injected.map(({ kind, missed }) => (missed ? `${kind} (missed)` : kind)).sort()),
    sessions: countsOf(workload.started.map(({ kind, state }) => `${kind}, ${state?.status}`).sort()),
    writes: workload.started.flatMap((work) => work.writes).length,
    deletions: countsOf(workload.started.flatMap(({ deletion }) => deletion ?? [])),
    errors: Object.fromEntries(workload.errors),
  };
}

/** All but those that somebody asked to delete. */
function keptWork() {
  return workload.started.filter(({ deletion }) => !deletion);
}

function storesOf({ all }) {
  return all.flatMap(({ home }) => globSync(`${home}/stores/*.git`)).map((store) => new Repository(store));
}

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
  for (const [index, { id, writes, notes }] of keptWork().entries()) {
    const server = team.servers[index % team.servers.length];
    const session = await read(id, 'status notes { message }', server);
    expect(session.notes.map(({ message }) => message)).toEqual(expect.arrayContaining(notes));
    for (const { checkpointId, path, content } of writes) {
      const { file } = await read(
        id,
        `file(path: "${path}", checkpointId: "${checkpointId}") { content }`,
        server,
      );
      expect(file.content).toBe(content);
      if (session.status === 'LANDED') expect(`${remote.git('show', `main:${path}`)}\n`).toBe(content);
    }
  }
}, 600_000);

it('loses no acknowledged approval, and nothing that a completed run wrote', async () => {
  expect(workload.started.flatMap((work) => work.approvedTrees)).not.toEqual([]);
  for (const { id, approvedTrees, run, state } of keptWork()) {
    const { reviews } = await read(id, 'reviews { tree }');
    expect(reviews.map(({ tree }) => tree)).toEqual(expect.arrayContaining(approvedTrees));
    if (!run || state.status !== 'LANDED') continue;
    const { status } = (await team.servers[0].graphql(`{ run(id: "${run.id}") { status } }`)).run;
    if (status !== 'COMPLETED') continue;
    for (const [path, line] of Object.entries(run.files))
      expect(remote.git('show', `main:${path}`)).toBe(line);
  }
}, 600_000);

it('lands each good change, no broken one, and one rival for each seat', async () => {
  const landed = new Set(landedSessions(remote));
  const judged = workload.started.filter(({ kind }) => kind !== 'rival');
  expect(judged.filter(({ id, kind }) => landed.has(id) !== (kind === 'good'))).toEqual([]);
  const asked = workload.started.flatMap(({ writes }) => writes.map(({ content }) => content.trim()));
  const taken = remote.git('grep', '-h', '', 'main', '--', '*.txt').match(/^seat .*/gm) ?? [];
  expect(taken).toEqual([...new Set(taken)]);
  expect(taken).toEqual(expect.arrayContaining(asked.filter((line) => line.startsWith('seat '))));
});

it('blames no good change, as a layer that was cut short or made for another tree would', async () => {
  for (const { id } of keptWork().filter(({ kind }) => kind === 'good')) {
    const { validations } = await read(id, 'validations { id status stdout stderr error }');
    // In the queue it can stand behind two rivals, and the check then prints their seat.
    expect(
      validations.filter(({ status, stdout }) => status === 'FAILED' && !/^seat /m.test(stdout)),
    ).toEqual([]);
  }
}, 600_000);

it('fails a run only for a fault that was injected while it ran', async () => {
  const isExplained = ({ error, startedAt, finishedAt }) =>
    faults.injected.some(
      ({ kind, from, to }) =>
        EXPLANATIONS.some(({ says, after }) => says.test(error) && after.test(kind)) &&
        from <= Date.parse(finishedAt) &&
        to + AFTERMATH_MS >= Date.parse(startedAt),
    );
  for (const { id } of keptWork().flatMap(({ run }) => run ?? [])) {
    const fields = 'status summary createdAt endedAt plans { steps { status error startedAt finishedAt } }';
    const { run } = await team.servers[0].graphql(`{ run(id: "${id}") { ${fields} } }`);
    const failed = run.plans.flatMap(({ steps }) => steps).filter(({ status }) => status === 'FAILED');
    expect(failed.filter((step) => !isExplained(step))).toEqual([]);
    if (failed.length > 0 || run.status === 'COMPLETED') continue;
    const ending = { error: run.summary, startedAt: run.createdAt, finishedAt: run.endedAt };
    expect([ending].filter((one) => !isExplained(one))).toEqual([]);
  }
}, 600_000);

it('names the cause of each error, and never answers INTERNAL', () => {
  expect([...workload.errors.keys()].filter((error) => error.startsWith('INTERNAL'))).toEqual([]);
});

it('deletes a session wholly or not at all, from every store', async () => {
  for (const { id, deletion, writes, notes } of workload.started.filter((work) => work.deletion)) {
    const session = await read(id, 'prompt notes { message }');
    if (deletion === 'asked' && ['Edit', 'Run'].includes(session.prompt)) {
      expect(session.notes.map(({ message }) => message)).toEqual(expect.arrayContaining(notes));
      continue;
    }
    expect(session.notes).toEqual([]);
    // Other sessions have the same seat's line.
    const blobs = writes
      .filter(({ content }) => !content.startsWith('seat '))
      .map(({ content }) => createHash('sha1').update(`blob ${content.length}\0${content}`).digest('hex'));
    await eventually(() => {
      for (const store of storesOf(team))
        for (const blob of blobs) expect(() => store.git('cat-file', '-e', blob)).toThrow();
    }, 90_000);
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
  const left = () => allProcesses().filter((pid) => ownerOf(pid, team.all));
  await eventually(() => expect(left().map(commandOf)).toEqual([]), 10_000);
  expect(storesOf(team)).toHaveLength(team.all.length);
  for (const repository of [remote, ...storesOf(team)])
    expect(repository.git('fsck', '--no-dangling', '--no-progress')).toBe('');
});
