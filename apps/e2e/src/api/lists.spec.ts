import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Client } from 'pg';
import { createCountersign, eventually } from '../harness';
import { addProject } from './testing/sessions';

const ROW =
  'id project { name } gate { nextStep checks { validation { status } } } blockers { code } flags { code }';
const INBOX = `{ sessions(filter: { status: [OPEN] }) { nodes { ${ROW} } }
  questions(filter: { status: [OPEN] }) { nodes { session { ${ROW} diff { additions } } } } }`;

let countersign;
let database;
let proxy;
let project;
let sent = '';

// The server reaches PostgreSQL through a proxy that keeps what is sent.
beforeAll(async () => {
  countersign = await createCountersign({ settings: { sandbox: 'off' } });
  const url = new URL(countersign.databaseUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  proxy = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ ...target, noDelay: true }).on('error', () => client.destroy());
    client.on('data', (chunk) => (sent += chunk.toString('latin1'))).on('error', () => upstream.destroy());
    client.pipe(upstream).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  url.port = String(proxy.address().port);
  countersign.env.COUNTERSIGN_DATABASE_URL = url.href;
  await countersign.start();
  project = await addProject(countersign);
  database = new Client(countersign.databaseUrl);
  await database.connect();
});
afterAll(async () => {
  await countersign.stop();
  await database.end();
  proxy.close();
});

/** How often the work reads a table whose name matches. */
async function readsOf(tables, work) {
  await eventually(async () => (await countersign.graphql('{ jobs { id } }')).jobs.length === 0);
  sent = '';
  await work();
  return sent.match(new RegExp(`FROM "?(${tables})\\b`, 'g'))?.length ?? 0;
}

it('reads as often for an inbox of five sessions as for one of one', async () => {
  const addWaiting = async (name) => {
    const session = await project.start(name);
    await session.create(`${name}.txt`, 'new\n');
    await session.validate();
    await eventually(async () => (await session.questions()).length === 1);
  };
  const readsOfInbox = (rows) =>
    readsOf('sessions|questions|projects|repositories|validations|reviews|undos', async () => {
      const { sessions, questions } = await countersign.graphql(INBOX);
      expect(sessions.nodes.map(({ gate }) => gate.nextStep)).toEqual(Array(rows).fill('APPROVE'));
      expect(questions.nodes).toHaveLength(rows);
    });
  await addWaiting('first');
  const forOne = await readsOfInbox(1);
  await Promise.all(['b', 'c', 'd', 'e'].map(addWaiting));
  expect(forOne).toBeGreaterThan(0);
  expect(await readsOfInbox(5)).toBe(forOne);
}, 120_000);

it('answers a crowd of identical queries with few executions, and never from before a change', async () => {
  const session = await project.start();
  const crowd = () =>
    Promise.all(Array.from({ length: 40 }, () => session.get('notes { message } blockers { code }')));
  await crowd();
  expect(await readsOf('notes', crowd)).toBeLessThan(40);

  const earlier = crowd();
  await session.call('addNote', 'AddNoteInput', { message: 'New' });
  for (const { notes } of await crowd()) expect(notes).toEqual([{ message: 'New' }]);
  await earlier;
});

it('finds parts of words behind a thousand newer sessions, page by page', async () => {
  const long = await project.start(`${'word '.repeat(5000)}Zebrafish`);
  const short = await project.start('Feed the ZEBRAFISH 100%', { description: 'Größe' });
  await database.query("SELECT setval('sessions_position_seq', 5000)");
  const recent = await project.start('A zebra crossing');
  const search = async (search, page = {}) => {
    const { sessions } = await countersign.graphql(
      `query ($search: String, $first: Int, $after: String) {
        sessions(filter: { search: $search }, first: $first, after: $after) { nodes { id } pageInfo { endCursor } } }`,
      { search, first: 10, ...page },
    );
    return { ids: sessions.nodes.map(({ id }) => id), after: sessions.pageInfo.endCursor };
  };
  expect((await search('ebra')).ids).toEqual([recent.id, short.id, long.id]);
  for (const words of ['fish 100%', 'größe fe', '0%', short.id.slice(0, 8)])
    expect((await search(words)).ids).toEqual([short.id]);
  expect((await search('zebra missing')).ids).toEqual([]);
  const { after } = await search('ebra', { first: 1 });
  expect((await search('ebra', { after })).ids).toEqual([short.id, long.id]);
});

it('keeps the totals of the metrics in step with the rows', async () => {
  const session = await project.start();
  const scrape = async () => {
    const headers = { authorization: `Bearer ${countersign.token}` };
    return (await (await fetch(new URL('/metrics', countersign.url), { headers })).text()).split('\n');
  };
  await scrape();
  await session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
  const { rows } = await database.query('SELECT status, count(*) FROM sessions GROUP BY status');
  const expected = rows.map(({ status, count }) => `countersign_sessions{status="${status}"} ${count}`);
  expect(expected).toContain('countersign_sessions{status="CANCELLED"} 1');
  for (const lines of await Promise.all([scrape(), scrape()]))
    expect(lines).toEqual(expect.arrayContaining(expected));
});
