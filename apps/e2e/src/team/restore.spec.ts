import path from 'node:path';
import { Session, startSession } from '../api/testing/sessions';
import { createDatabase } from '../harness';
import { Team } from './testing/team';

let old: Team;
let restored: Team;

beforeAll(async () => {
  old = new Team(await createDatabase(), { servers: 1, workers: 0 }, undefined);
  restored = new Team(await createDatabase(), { servers: 1, workers: 1 }, undefined);
});
afterAll(() => Promise.all([...old.all, ...restored.all].map((one) => one.stop())));

it('lets a worker on another disk run a check that was queued when the backup was written', async () => {
  const [oldServer] = old.servers;
  const backup = path.join(oldServer.userHome, 'backup.tar.gz');
  await old.start();
  const session = await startSession(oldServer, (await old.addProject()).id);
  await session.create('b.txt', 'x\n');
  await session.queue();
  expect(await oldServer.cli(['backup', backup])).toMatchObject({ code: 0 });
  await old.stop();

  const [server] = restored.servers;
  expect(await server.cli(['restore', backup])).toMatchObject({ code: 0 });
  await server.start();
  await restored.workers[0].start();

  const { validations } = await new Session(server, session.id, '').settled();
  expect(validations).toMatchObject([{ status: 'PASSED', error: null }]);
});
