import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { chunk, runPackage, SETTINGS } from '../api/testing/packages';
import { addProject, codes } from '../api/testing/sessions';
import { createCountersign, createFolder, eventually } from '../harness';
import { buildRelease, RELEASES } from './testing/release';

describe.each(Object.entries(RELEASES))('a data folder that %s was running on', (version, commit) => {
  const signals = createFolder('signals');
  const backup = path.join(createFolder(), 'backup.tar.gz');
  let countersign;
  let project;
  let sessions;
  let work;

  beforeAll(async () => {
    countersign = await createCountersign({ privateDatabase: true, settings: SETTINGS });
    const today = countersign.command;
    countersign.command = buildRelease(commit);
    await countersign.start();
    expect((await countersign.cli(['--version'])).stdout).toContain(version);

    project = await addProject(countersign);
    const [landed, approved, edited] = await Promise.all(
      ['landed', 'approved', 'edited'].map(async (name) => {
        const session = await project.start(`Add ${name}`);
        await session.create(`${name}.txt`, `${name}\n`);
        return session;
      }),
    );
    sessions = { landed, approved, edited };
    await landed.ready();
    expect(await landed.land()).toMatchObject({ status: 'LANDED' });
    await approved.ready();
    edited.write('unrecorded.txt', 'only in the workspace\n');

    const developer = `if [ $key = second ]; then
        touch ${signals}/begun; until [ -e ${signals}/go ]; do sleep 0.2; done
      fi
      echo done > $key.txt; echo Wrote it.`;
    const chunks = [chunk('first'), chunk('second', { dependsOn: ['first'] })];
    work = await runPackage(countersign, { chunks }, { 'developer.sh': developer });
    await eventually(() => existsSync(`${signals}/begun`));
    expect(await countersign.cli(['backup', backup])).toMatchObject({ code: 0 });

    await countersign.stop();
    writeFileSync(`${signals}/go`, '');
    countersign.command = today;
    await countersign.start();
  }, 600_000);
  afterAll(() => countersign.stop());

  const verify = (server, { path: repository }, range) => server.cli(['verify', range, '--repo', repository]);

  it('takes the package that was under way to its landing', async () => {
    await work.answer(/^Land/, 'approve');
    await work.until('COMPLETED');
    expect(['first.txt', 'second.txt'].map((file) => work.repository.read(file))).toEqual([
      'done\n',
      'done\n',
    ]);
    const start = work.repository.git('rev-list', '--max-parents=0', 'main');
    expect(await verify(countersign, work.repository, `${start}..main`)).toMatchObject({ code: 0 });
  });

  it('lands the open sessions, with the approval and the edits that they had', async () => {
    const { approved, edited } = sessions;
    expect(codes(await approved.validate())).toEqual([]);
    expect(await approved.land()).toMatchObject({ status: 'LANDED' });
    await edited.ready();
    expect(await edited.land()).toMatchObject({ status: 'LANDED' });
    expect(project.repository.read('unrecorded.txt')).toBe('only in the workspace\n');
  });

  it('verifies the old receipt beside the new ones, and the journal', async () => {
    expect(await verify(countersign, project.repository, 'main~3..main')).toMatchObject({ code: 0 });
    expect(await countersign.cli(['journal', 'verify'])).toMatchObject({ code: 0 });
  });

  it('restores the backup that was made before', async () => {
    const restored = await createCountersign();
    expect(await restored.cli(['restore', backup])).toMatchObject({ code: 0 });
    await restored.start();
    const query = `{ session(id: "${sessions.edited.id}") { status file(path: "edited.txt") { content } } }`;
    const answer = await restored.graphql(query).finally(() => restored.stop());
    expect(answer.session).toEqual({ status: 'OPEN', file: { content: 'edited\n' } });
  });
});
