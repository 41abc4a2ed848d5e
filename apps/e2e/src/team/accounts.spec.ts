import path from 'node:path';
import { Client } from 'pg';
import { projectToken } from '../api/testing/agents';
import { everyOperation } from '../api/testing/operations';
import { addProject, mutate, Session } from '../api/testing/sessions';
import { Countersign, createCountersign, createRepository, eventually, startCountersign } from '../harness';
import { Caller, codeOf, cookieOf, invite, join, PASSWORD, post } from './testing/people';
import { createRemote } from './testing/team';

const OWN_ACCOUNT = ['changePassword', 'createApiToken', 'createSignInLink', 'revokeApiToken'];
const FOR_ADMINS = `people person invitePerson resetPassword setPersonRole disablePerson enablePerson
  addProject setProject setTargetBranch saveSettings addModel addAgent addAgentPreset setRole testConnection
  editModel editAgent removeAgent addForge testForges removeProject deleteSession
  grantSandbox revokeSandboxGrant
  retryJob cancelJob cleanUp createBackup unpairTelegramUser restartTelegram`.split(/\s+/);

let countersign: Countersign;
/** On the same database, with a data folder of its own. */
let second: Countersign;
let project;
let viewer;
let approver;

beforeAll(async () => {
  countersign = await startCountersign({ settings: '# Only for admins\n' });
  second = new Countersign({ env: { COUNTERSIGN_TOKEN: countersign.token } }, countersign.databaseUrl);
  project = await addProject(countersign);
  [viewer, approver] = await Promise.all([
    join(countersign, 'viewer', 'VIEWER'),
    join(countersign, 'approver'),
    second.start(),
  ]);
});
afterAll(() => Promise.all([countersign.stop(), second.stop()]));

const signIn = (name, password, server = countersign, headers = {}) =>
  post(server.url, '/auth/sign-in', { name, password }, headers);
const cli = (caller, args, input?) =>
  countersign.cli(args, { input, env: { COUNTERSIGN_URL: caller.url, COUNTERSIGN_TOKEN: caller.token } });
const onSecond = ({ headers }) => new Caller(second.url, headers);

async function sql(statement) {
  const database = new Client(countersign.databaseUrl);
  await database.connect();
  return (await database.query(statement).finally(() => database.end())).rows;
}

/** The ids name nothing, so that whatever is let through finds nothing to act on. */
async function refusedTo(caller, operations) {
  const refused = [];
  for (const { name, query, variables } of operations) {
    const code = await caller.graphql(query, variables).catch((error) => error.code);
    if (code === 'FORBIDDEN') refused.push(name);
  }
  return refused.sort();
}

describe('roles', () => {
  const operations = everyOperation({ sessionId: 'none', projectId: 'none' });

  it('let a viewer read, and change nothing but their own account', async () => {
    const mutations = operations.filter(({ query }) => query.startsWith('mutation')).map(({ name }) => name);
    expect(await refusedTo(viewer, operations)).toEqual(
      [...mutations.filter((name) => !OWN_ACCOUNT.includes(name)), 'people', 'person'].sort(),
    );
    expect(await viewer.graphql('{ settings { text } }')).toEqual({ settings: { text: '' } });
    await expect(viewer.graphql('{ apiTokens(all: true) { id } }')).rejects.toThrow('Only an admin');

    const { id } = await project.start();
    const statusOf = async (route) => (await fetch(viewer.url + route, { headers: viewer.headers })).status;
    expect(await Promise.all(['/metrics', `/sessions/${id}/patch`, '/mcp'].map(statusOf))).toEqual([
      200, 200, 403,
    ]);
    expect((await post(viewer.url, '/mcp', {}, viewer.headers)).status).toBe(403);
  });

  it('hold when several people send the same query at once', async () => {
    const callers = Array.from({ length: 5 }, () => [countersign, viewer, approver]).flat();
    const ask = (query) =>
      Promise.all(callers.map((caller) => caller.graphql(query).catch((error) => error.code)));
    const names = (await ask('{ me { name } }')).map(({ me }) => me.name);
    expect(names).toEqual(Array(5).fill(['Operator', 'viewer', 'approver']).flat());
    const refusals = (await ask('{ people { name } }')).map((answer) => answer === 'FORBIDDEN');
    expect(refusals).toEqual(callers.map((caller) => caller !== countersign));
  });

  it('keep people, projects, settings and maintenance from an approver', async () => {
    expect(await refusedTo(approver, operations)).toEqual(FOR_ADMINS.toSorted());
  });

  it('hide config.yml also when an admin asks for it at the same moment', async () => {
    const callers = Array.from({ length: 5 }, () => [countersign, viewer, approver]).flat();
    const answers = await Promise.all(callers.map((one) => one.graphql('{ me { name } settings { text } }')));
    expect(new Set(answers.map(({ me, settings }) => `${me.name}: ${settings.text.trim()}`))).toEqual(
      new Set(['Operator: # Only for admins', 'viewer: ', 'approver: ']),
    );
  });

  it('let an approver work from the command line, in a project that an admin has added', async () => {
    const start = (repo) => cli(approver, ['session', 'start', 'Tidy up', '--repo', repo, '--json']);
    expect(await start(project.repository.path)).toMatchObject({ code: 0 });
    const clone = createRepository();
    expect((await start(clone.path)).stderr).toContain('Only an admin');

    const url = `file://${createRemote().path}`;
    const added = (await countersign.cli(['project', 'add', url, '--json'])).json();
    clone.git('remote', 'add', 'origin', url);
    const started = await start(clone.path);
    expect(started).toMatchObject({ code: 0 });
    const session = new Session(countersign, started.json().id, '');
    expect(await session.get('project { id }')).toEqual({ project: { id: added.id } });
  });

  it("change at once, and a viewer's agents lose their tokens", async () => {
    const admin = await join(countersign, 'admin', 'ADMIN');
    const agent = Caller.withToken(admin.url, await projectToken(admin, project.id));
    expect((await admin.graphql('{ settings { text } }')).settings.text).toContain('Only for admins');
    expect((await cli(admin, ['user', 'disable', 'admin'])).stderr).toContain('cannot disable yourself');
    await expect(agent.name()).rejects.toMatchObject({ code: 'FORBIDDEN', status: 200 });

    await countersign.cli(['user', 'role', 'Admin', 'viewer']);
    await expect(onSecond(admin).graphql('{ people { id } }')).rejects.toThrow('you are a viewer');
    expect(await agent.name()).toBeNull();
  });
});

describe('an invitation', () => {
  it('works once, with a sound password, and a new one replaces it', async () => {
    const { stdout } = await countersign.cli(['user', 'invite', ' New@Example.com ', '--role', 'viewer']);
    const accept = (link, password) => post(second.url, '/auth/accept', { code: codeOf(link), password });
    expect((await signIn('new@example.com', '')).status).toBe(401);
    expect(await (await accept(stdout, 'short')).text()).toContain('12 to 1024 characters');

    const { link } = (await countersign.cli(['user', 'reset', 'new@example.com', '--json'])).json();
    expect((await accept(stdout, PASSWORD)).status).toBe(404);
    const both = await Promise.all([accept(link, PASSWORD), accept(link, PASSWORD)]);
    expect(both.map(({ status }) => status).sort()).toEqual([200, 404]);
    expect((await signIn('NEW@example.com', PASSWORD)).status).toBe(200);
  });

  it('expires', async () => {
    const code = codeOf(await invite(countersign, 'late', 'VIEWER'));
    expect((await post(countersign.url, '/auth/invitation', { code })).status).toBe(200);
    await sql(`UPDATE credentials SET expires_at = now() - interval '1 minute' WHERE kind = 'INVITATION'`);
    expect((await post(countersign.url, '/auth/invitation', { code })).status).toBe(404);
  });

  it.each([
    ['Operator', 'reserved'],
    ['VIEWER', 'has an account already'],
    ['v\u0456ewer', 'a-z'],
    ['agent (for viewer)', 'a-z'],
  ])('is refused for the name %s', async (name, cause) => {
    await expect(invite(countersign, name, 'ADMIN')).rejects.toThrow(cause);
  });
});

it('ends a revoked token with its cookies, agents and sockets, on every server', async () => {
  const { secret, token } = (
    await cli(approver, ['token', 'create', 'script', '--days', '1', '--json'])
  ).json();
  const script = Caller.withToken(second.url, secret);
  const { createSignInLink } = await script.graphql('mutation { createSignInLink }');
  const cookie = cookieOf(await fetch(createSignInLink, { redirect: 'manual' }));
  const browser = new Caller(second.url, { cookie });
  const agent = Caller.withToken(second.url, await projectToken(script, project.id));
  expect(await browser.name()).toBe('approver');
  const [other, ...sockets] = await Promise.all([approver.socket(), script.socket(), browser.socket()]);
  expect((await cli(approver, ['token', 'list'])).stdout).toMatch(/approver .*script/);
  await expect(mutate(viewer, 'revokeApiToken', 'ApiTokenInput', { tokenId: token.id })).rejects.toThrow(
    'another person',
  );

  expect((await cli(approver, ['token', 'revoke', token.id.slice(0, 8)])).code).toBe(0);
  await eventually(() => sockets.every((socket) => socket.disconnected));
  expect([await script.name(), await browser.name(), await agent.name()]).toEqual([null, null, null]);
  expect((await fetch(createSignInLink, { redirect: 'manual' })).status).toBe(401);
  await other.emitWithAck('watch', { kind: 'session' });
  other.close();
});

it('ends all that a disabled person holds, and brings back only their password', async () => {
  const leaver = await join(countersign, 'leaver');
  const sockets = await Promise.all([onSecond(leaver).socket(), leaver.browser.socket()]);
  await mutate(countersign, 'disablePerson', 'PersonInput', { name: 'leaver' });
  await eventually(() => sockets.every((socket) => socket.disconnected));
  expect((await signIn('leaver', PASSWORD)).status).toBe(401);

  await mutate(countersign, 'enablePerson', 'PersonInput', { name: 'leaver' });
  expect([await leaver.name(), await leaver.browser.name()]).toEqual([null, null]);
  const browser = new Caller(second.url, { cookie: cookieOf(await signIn('leaver', PASSWORD)) });
  await post(second.url, '/auth/sign-out', {}, browser.headers);
  expect(await browser.name()).toBeNull();
  const { stdout } = await countersign.cli(['user', 'log', 'leaver']);
  expect(stdout).toMatch(/leaver +Signed out[^]*Operator +Disabled leaver[^]*Operator +Invited leaver/);
});

it('signs out the browsers when a password changes, and keeps the tokens', async () => {
  const person = await join(countersign, 'careful');
  const change = (current) => cli(person, ['user', 'password'], `${current}\r\nother words, as long\r\n`);
  expect((await change('wrong')).stderr).toContain('not your current password');
  expect((await change(PASSWORD)).code).toBe(0);
  expect([await person.name(), await person.browser.name()]).toEqual(['careful', null]);
  expect((await signIn('careful', PASSWORD)).status).toBe(401);
  expect((await signIn('careful', 'other words, as long')).status).toBe(200);
});

it('counts wrong passwords across servers, whatever X-Forwarded-For says', async () => {
  const guesses = Array.from({ length: 8 }, (_, index) =>
    signIn('viewer', 'a wrong one', index % 2 ? second : countersign, {
      'x-forwarded-for': `192.0.2.${index}`,
    }),
  );
  const statuses = (await Promise.all(guesses)).map(({ status }) => status);
  expect(statuses.sort()).toEqual([401, 401, 401, 401, 401, 429, 429, 429]);
  const refused = await signIn('viewer', PASSWORD);
  expect([refused.status, Number(refused.headers.get('retry-after')) > 600]).toEqual([429, true]);
  await sql('UPDATE sign_in_attempts SET ends_at = now()');
  expect((await signIn('viewer', PASSWORD)).status).toBe(200);
});

it.each([[{}], [{ name: 1, password: [] }], [null]])(
  'explains what is wrong with the sign-in %j',
  async (body) => {
    const response = await post(countersign.url, '/auth/sign-in', body);
    expect([response.status, (await response.json()).errors[0].extensions.code]).toEqual([400, 'BAD_INPUT']);
  },
);

it('stores no secret, and restores the accounts from a backup', async () => {
  const tables = ['people', 'credentials', 'sign_in_attempts', 'journal_payloads'];
  const stored = JSON.stringify(await Promise.all(tables.map((table) => sql(`SELECT * FROM ${table}`))));
  expect(stored).toContain('scrypt$');
  for (const secret of [PASSWORD, viewer.token.slice(-24), viewer.browser.headers.cookie.slice(-24)])
    expect(stored).not.toContain(secret);

  const file = path.join(countersign.userHome, 'backup.tar.gz');
  expect(await countersign.cli(['backup', file])).toMatchObject({ code: 0 });
  const copy = await createCountersign();
  expect(await copy.cli(['restore', file])).toMatchObject({ code: 0 });
  await copy.start();
  try {
    expect(await Caller.withToken(copy.url, viewer.token).name()).toBe('viewer');
    expect((await signIn('approver', PASSWORD, copy)).status).toBe(200);
    expect(await copy.graphql('{ verifyJournal { faults } }')).toEqual({ verifyJournal: { faults: [] } });
  } finally {
    await copy.stop();
  }
});
