import { request } from 'node:http';
import { io } from 'socket.io-client';
import { eventually, startCountersign } from '../harness';
import { addProject } from './testing/sessions';

const GUARDED = ['/graphql?query={projects{id}}', '/mcp', '/metrics', '/sessions/0/patch'];
const SOCKET = '/socket.io/?EIO=4&transport=polling';
let countersign;
let authorization;

beforeAll(async () => {
  countersign = await startCountersign({
    settings: { limits: { requestBytes: '100kB', changesPerBatch: 2 } },
  });
  authorization = `Bearer ${countersign.token}`;
});
afterAll(() => countersign.stop());

/** `fetch` does not let a caller set Host. */
function statusOf(route, headers = {}) {
  return new Promise((resolve, reject) => {
    request(countersign.url + route, { headers }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });
}

function connect(options) {
  const socket = io(countersign.url, { reconnection: false, ...options });
  return new Promise((resolve, reject) =>
    socket.on('connect', () => resolve(socket)).on('connect_error', reject),
  );
}

it.each(GUARDED)('needs the token on %s', async (route) => {
  expect(await statusOf(route)).toBe(401);
  expect(await statusOf(route, { authorization: 'Bearer wrong' })).toBe(401);
});

it.each([...GUARDED, SOCKET, '/', '/health'])('refuses a foreign Host or Origin on %s', async (route) => {
  expect(await statusOf(route, { authorization, host: 'other.example' })).toBe(403);
  expect(await statusOf(route, { authorization, origin: 'http://other.example' })).toBe(403);
  expect(await statusOf(route, { authorization, origin: 'http://127.0.0.1:1' })).toBe(403);
});

it('refuses a socket without the token, or from a foreign Origin', async () => {
  await expect(connect({})).rejects.toMatchObject({ data: { status: 401 } });
  const upgrade = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    origin: 'http://other.example',
    authorization,
  };
  expect(await statusOf('/socket.io/?EIO=4&transport=websocket', upgrade)).toBe(403);
});

it('signs in by a link that holds no token and leads nowhere else', async () => {
  const { createSignInLink: link } = await countersign.graphql(
    'mutation { createSignInLink(path: "//other.example") }',
  );
  expect(link).not.toContain(countersign.token);
  const { headers } = await fetch(link, { redirect: 'manual' });
  expect(headers.get('location')).toBe('/');
  expect(await statusOf(GUARDED[0], { cookie: headers.get('set-cookie').split(';')[0] })).toBe(200);
  expect((await fetch(link.replace('code=', 'code=z'))).status).toBe(401);
});

it('tells a socket only that what it watches is stale', async () => {
  const { start } = await addProject(countersign);
  const [watched, other] = [await start(), await start()];
  const socket = await connect({ auth: { token: countersign.token } });
  const events = [];
  socket.onAny((...event) => events.push(event));
  socket.emit('watch', null);
  await socket.emitWithAck('watch', { kind: 'session', id: watched.id });
  await other.create('b.txt', '');
  await watched.create('b.txt', '');
  await eventually(() => events.some(([, { version }]) => version === 2));
  socket.close();
  expect(events.filter(([, { id }]) => id !== watched.id)).toEqual([]);
  expect(events.at(-1)).toEqual(['invalidate', { kind: 'session', id: watched.id, version: 2 }]);
});

it('names each limit that a request passes', async () => {
  const session = await (await addProject(countersign)).start();
  const limit = (name) => ({ code: 'LIMIT', message: expect.stringContaining(name) });
  const create = (path) => ({ type: 'CREATE', path, content: '' });
  await expect(session.apply(...['x', 'y', 'z'].map(create))).rejects.toMatchObject(limit('changesPerBatch'));
  await expect(session.create('big', 'x'.repeat(200_000))).rejects.toMatchObject(limit('requestBytes'));
  await expect(countersign.graphql('{ sessions(first: 201) { nodes { id } } }')).rejects.toMatchObject(
    limit('200'),
  );
  const deep = `{ __schema { types { fields { type { ${'ofType { '.repeat(15)} name ${'}'.repeat(20)}`;
  await expect(countersign.graphql(deep)).rejects.toMatchObject(limit('queryDepth'));
});

const times = (length, part) => Array.from({ length }, (_, index) => part(index)).join(' ');

it.each([
  ['10,000 aliases', `{ ${times(10_000, (n) => `a${n}: projects { id }`)} }`],
  ['200 patches', `{ session(id: "a") { ${times(200, (n) => `a${n}: diff { patch }`)} } }`],
  ['one field 4,000 times', `{ projects { ${times(4000, () => 'id')} } }`],
  ['deep braces', `${'{ a '.repeat(20_000)}${'}'.repeat(20_000)}`],
  [
    'fragments that double',
    `{ ...f0 } ${times(40, (n) => `fragment f${n} on Query { ...f${n + 1} ...f${n + 1} }`)} fragment f40 on Query { __typename }`,
  ],
])('refuses a query of %s as over a limit', async (_, query) => {
  await expect(countersign.graphql(query)).rejects.toMatchObject({ code: 'LIMIT' });
});

it('answers a query with 30 aliases, and refuses variables that are nested without end', async () => {
  const answer = await countersign.graphql(`{ ${times(30, (n) => `a${n}: projects { id }`)} }`);
  expect(Object.keys(answer)).toHaveLength(30);
  const deep = JSON.parse(`${'['.repeat(2000)}${']'.repeat(2000)}`);
  await expect(countersign.graphql('{ __typename }', { deep })).rejects.toMatchObject({ code: 'LIMIT' });
});

it.each([
  ['BAD_INPUT', '{ nothing }'],
  ['BAD_INPUT', '{ sessions'],
  ['BAD_INPUT', 'query ($id: ID!) { session(id: $id) { id } }'],
  ['BAD_INPUT', '{ sessions(after: "x") { nodes { id } } }'],
  ['BAD_INPUT', 'mutation { addProject(input: { path: "relative" }) { id } }'],
  ['NOT_FOUND', 'mutation { landSession(input: { sessionId: "\' OR 1=1" }) { id } }'],
])('answers %s to %s', async (code, query) => {
  await expect(countersign.graphql(query)).rejects.toMatchObject({ code });
});
