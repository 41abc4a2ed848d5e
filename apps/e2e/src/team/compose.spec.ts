import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { mutate, startSession } from '../api/testing/sessions';
import { Countersign, createDatabase, eventually, ROOT } from '../harness';
import { createRemote, landedSessions } from './testing/team';

const read = (name) => readFileSync(path.join(ROOT, name), 'utf8');
const { services } = parse(read('docker-compose.yml'), { merge: true });

it('runs no container as root', () => {
  expect(
    read('Dockerfile')
      .split(/^FROM /m)
      .at(-1),
  ).toMatch(/^USER node$/m);
  expect([services.server.user, services.worker.user]).toEqual([undefined, undefined]);
});

it("passes the models' keys in .env on to every process", () => {
  for (const { env_file } of [services.server, services.worker])
    expect(env_file).toMatchObject([{ path: '.env' }]);
});

it('lands a change with the commands and variables of docker-compose.yml, as plain processes', async () => {
  const databaseUrl = await createDatabase();
  const token = 'a-token-from-the-env-file';
  const start = async ({ command, environment }) => {
    const filled = Object.entries(environment).map(([name, value]) => [
      name,
      value.replace(/\$\{\w+:-(.*)\}/, '$1').replace(/\$\{COUNTERSIGN_TOKEN:.*\}/, token),
    ]);
    const env = { ...Object.fromEntries(filled), COUNTERSIGN_DATABASE_URL: databaseUrl };
    const one = new Countersign({ env }, databaseUrl);
    const onLoopback = { '0.0.0.0': '127.0.0.1', '4747': '0' };
    const running = one.spawn(command.map((word) => onLoopback[word] ?? word));
    one.url = (await eventually(() => one.announced() ?? null)).url;
    return { one, running };
  };
  const [server, worker] = await Promise.all([services.server, services.worker].map(start));

  const remote = createRemote();
  const { id } = await mutate(server.one, 'addProject', 'AddProjectInput', { path: `file://${remote.path}` });
  const session = await startSession(server.one, id);
  await session.create('b.txt', 'new\n');
  await session.ready();
  await session.land();
  expect(landedSessions(remote)).toEqual([session.id]);
  expect(remote.git('log', '-1', '--format=%an, %cn')).toBe('Countersign, Countersign');
  const endings = await Promise.all([server, worker].map(({ running }) => running.signal('SIGTERM')));
  expect(endings.map(({ code }) => code)).toEqual([0, 0]);
});
