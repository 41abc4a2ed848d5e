import path from 'node:path';
import { itWith } from '@countersign/test-programs';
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

itWith('git-lfs')(
  'lets a worker on another disk check and land, with its LFS object, what was queued when the backup was written',
  async () => {
    const [oldServer] = old.servers;
    const backup = path.join(oldServer.userHome, 'backup.tar.gz');
    await old.start();
    const { id, remote } = await old.addProject({
      '.gitattributes': '*.bin filter=lfs\n',
      'countersign.yml': 'checks:\n  test: grep -x large b.bin\n',
    });
    const session = await startSession(oldServer, id);
    await session.create('b.bin', 'large\n');
    await session.queue();
    expect(await oldServer.cli(['backup', backup])).toMatchObject({ code: 0 });
    await old.stop();

    const [server] = restored.servers;
    expect(await server.cli(['restore', backup])).toMatchObject({ code: 0 });
    await server.start();
    await restored.workers[0].start();

    const again = new Session(server, session.id, '');
    expect((await again.settled()).validations).toMatchObject([{ status: 'PASSED', error: null }]);
    await again.approve();
    expect((await again.land()).status).toBe('LANDED');
    const [, oid] = /sha256:(\w+)/.exec(remote.git('show', 'main:b.bin'));
    expect(remote.read(`lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`)).toBe('large\n');
  },
);
