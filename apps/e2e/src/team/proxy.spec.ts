import { itWith } from '@countersign/test-programs';
import { type Countersign, eventually, startCountersign } from '../harness';
import { Caller, codeOf, invite, PASSWORD } from './testing/people';
import { TlsProxy } from './testing/tls-proxy';

const it = itWith('openssl');
const ME = { query: '{ me { name } }' };
let proxy: TlsProxy;
let countersign: Countersign;
let link;
let setCookie;
let cookie;

beforeAll(async () => {
  proxy = await new TlsProxy().start();
  countersign = await startCountersign({
    settings: { publicUrl: 'https://localhost:1', trustedProxies: ['127.0.0.0/8'] },
    env: { COUNTERSIGN_PUBLIC_URL: `${proxy.url}/` },
  });
  proxy.upstream = countersign.url;
  link = await invite(countersign, 'remote', 'APPROVER');
  const accepted = await proxy.send('/auth/accept', { code: codeOf(link), password: PASSWORD });
  [setCookie] = accepted.headers['set-cookie'];
  [cookie] = setCookie.split(';');
});
afterAll(async () => {
  await countersign.stop();
  proxy.stop();
});

it('links to the public URL, and keeps the cookie to TLS', async () => {
  expect(new URL(link).origin).toBe(proxy.url);
  expect(setCookie).toMatch(/; HttpOnly; Secure; SameSite=Strict/);
  const { createSignInLink } = await countersign.graphql('mutation { createSignInLink }');
  expect(new URL(createSignInLink).origin).toBe(proxy.url);
  expect(await proxy.send(createSignInLink)).toMatchObject({
    status: 302,
    headers: { location: '/', 'set-cookie': [expect.stringContaining('Secure')] },
  });
});

it.each([
  ['passes the Host on', false],
  ['rewrites the Host', true],
])('takes requests and sockets from the public origin alone, when the proxy %s', async (_, rewritesHost) => {
  proxy.rewritesHost = rewritesHost;
  const socketFrom = (origin) => new Caller(proxy.url, { cookie, origin }).socket({ ca: proxy.certificate });
  expect((await proxy.send('/graphql', ME, { cookie, origin: proxy.url })).text).toContain('remote');
  for (const origin of [proxy.url.replace('https', 'http'), 'https://localhost:1']) {
    expect((await proxy.send('/graphql', ME, { cookie, origin })).status).toBe(403);
    await expect(socketFrom(origin)).rejects.toThrow();
  }

  const socket = await socketFrom(proxy.url);
  const events = [];
  await socket.on('invalidate', (event) => events.push(event)).emitWithAck('watch', { kind: 'person' });
  await invite(countersign, `guest-${rewritesHost}`, 'VIEWER');
  await eventually(() => events.length > 0);
  socket.close();
});

it('serves the command line with a personal token', async () => {
  const { token } = await new Caller(countersign.url, { cookie }).newToken();
  const env = {
    COUNTERSIGN_URL: proxy.url,
    COUNTERSIGN_TOKEN: token,
    NODE_EXTRA_CA_CERTS: proxy.certificateFile,
  };
  expect((await countersign.cli(['whoami'], { env })).stdout).toBe(`remote, an approver at ${proxy.url}\n`);
});

it('limits each client by the address that trusted proxies report', async () => {
  const signIn = async (client, password) =>
    (await proxy.send('/auth/sign-in', { name: 'remote', password }, { 'x-forwarded-for': client })).status;
  await Promise.all(Array.from({ length: 5 }, () => signIn('192.0.2.1', 'a wrong one')));
  expect(await signIn('192.0.2.1', PASSWORD)).toBe(429);
  expect(await signIn('192.0.2.2', PASSWORD)).toBe(200);
});
