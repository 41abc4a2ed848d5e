import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, rmSync, statSync, watch, writeFileSync } from 'node:fs';
import path from 'node:path';
import { addProject, codes, mutate, Session } from '../api/testing/sessions';
import { createCountersign, createFolder, startCountersign } from '../harness';
import { sql, storesOf } from './testing/traces';

let countersign;
let project;

beforeAll(async () => {
  countersign = await startCountersign();
  project = await addProject(countersign);
});
afterAll(() => countersign.stop());

function zero(revision) {
  const [store] = storesOf(countersign);
  const id = execFileSync('git', ['rev-parse', revision], { cwd: store, encoding: 'utf8' }).trim();
  const file = path.join(store, 'objects', id.slice(0, 2), id.slice(2));
  chmodSync(file, 0o644);
  writeFileSync(file, Buffer.alloc(statSync(file).size));
}

const repair = async (session) =>
  (await session.call('repairSession', 'SessionInput', {}, 'message')).message;
const loseItsPacks = ({ id }) =>
  sql(countersign, 'DELETE FROM packs WHERE ref = $1', [`refs/checkpoints/${id}`]);

it('marks only the session whose object was zeroed, backs up the rest, and repairs it from its workspace', async () => {
  const [hit, other] = [await project.start('Hit'), await project.start('Other')];
  await other.create('other.txt', 'other\n');
  const { tree } = await hit.create('hit.txt', 'hit\n');
  await loseItsPacks(hit);
  zero(`${tree}:hit.txt`);

  expect((await countersign.cli(['session', 'list'])).stdout).toMatch(
    /needs checks .* Other\n.* damaged .* Hit\n/,
  );
  expect((await countersign.cli(['status'])).code).toBe(0);
  expect(codes(await hit.get())).toEqual(['DAMAGED']);
  const doctor = await countersign.cli(['doctor', '--json']);
  expect(doctor.json().probes).toContainEqual({
    name: 'stores',
    status: 'FAILED',
    message: expect.stringContaining(`session repair ${hit.id.slice(0, 8)}`),
  });

  const file = path.join(createFolder('backup'), 'backup.tar.gz');
  const { leftOut } = await mutate(
    countersign,
    'createBackup',
    'CreateBackupInput',
    { path: file },
    'leftOut',
  );
  expect(leftOut).toEqual([expect.stringContaining(hit.id.slice(0, 8))]);
  const copy = await createCountersign();
  expect((await copy.cli(['restore', file])).code).toBe(0);
  await copy.start();
  const diffs = [other, hit].map(({ id }) => new Session(copy, id, '').get('damage diff { additions }'));
  expect(await Promise.all(diffs).finally(() => copy.stop())).toEqual([
    { damage: null, diff: { additions: 1 } },
    { damage: expect.stringContaining('is damaged'), diff: { additions: 0 } },
  ]);

  expect(await repair(hit)).toContain('from its workspace');
  await hit.ready();
  expect(await hit.land()).toMatchObject({ status: 'LANDED', tree });
});

it('starts new sessions beside a zeroed commit, which the packs bring back', async () => {
  const hit = await project.start();
  await hit.create('commit.txt', 'commit\n');
  zero(`refs/checkpoints/${hit.id}`);
  project.repository.commit('Moved on', { 'later.txt': 'later\n' });
  expect((await project.start()).read('later.txt')).toBe('later\n');
  expect((await hit.get('damage')).damage).toContain('is damaged');
  expect(await repair(hit)).toContain('is whole');
  expect(await hit.get('damage diff { additions }')).toEqual({ damage: null, diff: { additions: 1 } });
});

it('goes back to the last whole checkpoint when the workspace is gone too', async () => {
  const hit = await project.start();
  const first = await hit.create('first.txt', 'first\n');
  zero((await hit.create('second.txt', 'second\n')).tree);
  await loseItsPacks(hit);
  rmSync(hit.workspace, { recursive: true });
  await expect(hit.call('takeCheckpoint')).rejects.toThrow('session repair');
  expect(await repair(hit)).toContain('went back to checkpoint 2');
  expect(await hit.call('takeCheckpoint', 'SessionInput', {}, 'tree')).toEqual({ tree: first.tree });
});

it('lists, and repairs from the workspace, when a whole store has gone', async () => {
  await project.start('In another store');
  const before = storesOf(countersign);
  const { start } = await addProject(countersign, { 'own.txt': 'own\n' });
  const hit = await start();
  await hit.create('hit.txt', 'hit\n');
  await loseItsPacks(hit);
  rmSync(
    storesOf(countersign).find((store) => !before.includes(store)),
    { recursive: true },
  );
  const { sessions } = await countersign.graphql('{ sessions(first: 2) { nodes { blockers { code } } } }');
  expect(sessions.nodes.map((each) => codes(each).includes('DAMAGED'))).toEqual([true, false]);
  await repair(hit);
  expect(await hit.get('damage diff { additions }')).toEqual({ damage: null, diff: { additions: 1 } });
});

it('removes what a backup had written when SIGKILL ended it', async () => {
  const session = await project.start();
  // It cannot be compressed, so writing it takes long enough to be caught.
  session.write('noise.bin', randomBytes(8 * 2 ** 20));
  await session.call('takeCheckpoint');
  const folder = createFolder('backup');
  const watcher = watch(folder);
  const input = { path: path.join(folder, 'backup.tar.gz') };
  const backingUp = mutate(countersign, 'createBackup', 'CreateBackupInput', input, 'path').catch(
    () => 'cut short',
  );
  await once(watcher, 'change').finally(() => watcher.close());
  await countersign.kill();
  const underWay = path.join(countersign.home, 'backups-under-way');
  expect([await backingUp, existsSync(input.path)]).toEqual(['cut short', false]);
  expect([...readdirSync(folder), ...readdirSync(underWay)]).toHaveLength(2);

  await countersign.start();
  expect([...readdirSync(folder), ...readdirSync(underWay)]).toEqual([]);
});
