import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { projectToken, TokenHolder } from '../api/testing/agents';
import { chunk, importPackage, runPackage, SETTINGS } from '../api/testing/packages';
import { addProject, awaitingApproval, FILES } from '../api/testing/sessions';
import { eventually, startCountersign } from '../harness';
import { Project, shell } from '../runs/testing/runs';
import { BOT_TOKEN, FakeTelegram } from './testing/fake-telegram';

const [OWNER, STRANGER, NEWCOMER] = [11, 22, 33];
const SECRET = 'a-secret-for-signing';
const posts = [];
const receiver = createServer(async (request, response) => {
  posts.push({ headers: request.headers, body: await text(request) });
  response.writeHead(posts.length === 1 ? 503 : 204).end();
});
let telegram;
let options;
let countersign;

const bridgeState = async (server) => (await server.graphql('{ telegram { state } }')).telegram.state;

beforeAll(async () => {
  telegram = await new FakeTelegram().start();
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const webhooks = { ci: { url: `http://127.0.0.1:${receiver.address().port}/`, secretEnv: 'SIGNING' } };
  options = {
    settings: { ...SETTINGS, webhooks, telegram: { allowedUsers: [OWNER], apiRoot: telegram.url } },
    env: { TELEGRAM_BOT_TOKEN: BOT_TOKEN, SIGNING: SECRET },
  };
  countersign = await startCountersign(options);
});
afterAll(async () => {
  await countersign.stop();
  telegram.stop();
  receiver.close();
});

it('drives a work package to its landing, and refuses a stranger and a stale button', async () => {
  const definition = { stopAfter: ['api'], chunks: [chunk('api'), chunk('page', { dependsOn: ['api'] })] };
  const work = await runPackage(countersign, definition, {
    'developer.sh': `if has 'Use CSV'; then echo csv; else echo first; fi > $key.txt`,
    'qa.sh': `if [ $key-$(cat $key.txt) = api-first ]; then block requires_decision "a_b<x>$(printf '%05000d' 0)"; else pass; fi`,
  });

  const decision = await eventually(
    () => telegram.messages.find((message) => message.buttons.length > 0) ?? null,
  );
  expect(telegram.messages.at(telegram.messages.indexOf(decision) - 1).text).toContain('a_b<x>');
  expect(await telegram.press(STRANGER, decision, 'skip')).toContain('not allowed');
  telegram.send(OWNER, 'Use CSV', decision);
  await eventually(() => decision.buttons.length === 0);
  expect(await telegram.press(OWNER, decision, 'skip')).toContain('already answered');

  const openStop = () =>
    eventually(() => telegram.messages.find(({ buttons }) => buttons[0]?.text === 'continue') ?? null);
  const stop = await openStop();
  telegram.send(OWNER, '/next');
  await telegram.received(OWNER, /Answer this question\n.*stop after api/);
  telegram.send(OWNER, '/pause');
  await eventually(() => stop.buttons.length === 0);
  expect(await telegram.press(OWNER, stop, 'continue')).toContain('withdrawn');
  telegram.send(OWNER, '/resume');
  await telegram.press(OWNER, await openStop(), 'continue');

  const landing = await telegram.received(OWNER, /^Land .*\n2 files changed[^]*test: passed/);
  await telegram.press(OWNER, landing, 'approve');
  await work.until('COMPLETED');
  expect(work.repository.read('api.txt')).toBe('csv\n');
  telegram.send(OWNER, '/details');
  await telegram.received(OWNER, /Details[^]*Good[^]*Bad[^]*Ugly[^]*Validation[^]*Next/);
  expect(telegram.messages.filter((message) => message.text.includes('review is yours'))).toHaveLength(1);
  expect(telegram.messages.filter((message) => message.chat.id === STRANGER)).toEqual([]);
});

it('gives the verdict on the evidence, and brings it up to date once the lines are tried', async () => {
  const check = 'sh sum.sh; echo 1..1; echo ok 1 - adds';
  const { start } = await addProject(countersign, {
    'countersign.yml': `checks:\n  test: ${check}\n`,
    'sum.sh': '',
  });
  const session = await start('Try the lines');
  await session.create('tax.js', 'function tax() {\n  return rate();\n}\n');
  await session.validate();
  const message = await telegram.received(
    OWNER,
    /Try the lines[^]*1 check passed, with 1 test. Changed lines: 3 unnoticed/,
  );
  expect(message.buttons).not.toEqual([]);
  await session.call('finalizeSession', 'FinalizeSessionInput', { status: 'CANCELLED' });
});

it('signs each webhook, and repeats one that failed', async () => {
  await awaitingApproval(await addProject(countersign), 'Tell the webhook');
  await eventually(() => posts.some(({ body }) => body.includes('Tell the webhook')));
  const [failed, { headers, body }] = posts;
  const expected = createHmac('sha256', SECRET).update(
    `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`,
  );
  expect([body, headers['webhook-signature']]).toEqual([failed.body, `v1,${expected.digest('base64')}`]);
});

it('pairs once with a code, sends what waits, and takes a waiver by reply', async () => {
  const session = await awaitingApproval(
    await addProject(countersign, { 'countersign.yml': '' }),
    'Unchecked',
  );
  const { code } = (await countersign.graphql('mutation { createTelegramPairing { code } }'))
    .createTelegramPairing;
  telegram.send(NEWCOMER, code);
  telegram.send(STRANGER, `/start ${code}`);
  await telegram.received(STRANGER, /not allowed/);

  const question = await telegram.received(NEWCOMER, /Land “Unchecked”/);
  expect(await telegram.press(NEWCOMER, question, 'approve')).toContain('needs a reason');
  telegram.send(NEWCOMER, 'approve: only prose', question);
  await telegram.received(OWNER, /Land “Unchecked”[^]*Telegram 33\) answered: approve/);
  expect(await session.settled()).toMatchObject({ status: 'LANDED', reviews: [{ reason: 'only prose' }] });

  telegram.send(NEWCOMER, '/remember I prefer small commits');
  await telegram.received(NEWCOMER, /Remembered/);
  const { searchMemories } = await countersign.graphql(
    '{ searchMemories(input: { query: "commits" }) { memory { scope } } }',
  );
  expect(searchMemories).toEqual([{ memory: { scope: 'USER' } }]);
});

it('tells how a run ended, and gives its checks in the details', async () => {
  await (await Project.add(countersign, FILES)).execute([shell('write', 'echo new > new.txt')]);
  await telegram.received(OWNER, /\nCompleted\.\ntest: passed$/);
  telegram.send(OWNER, '/details');
  const { text: details } = await telegram.received(OWNER, /Changed new.txt/);
  expect(details).toContain('Validation\n- test: passed');
});

it('tells that a package was cancelled', async () => {
  const work = await importPackage(countersign, { title: 'Given up', chunks: [chunk('api')] });
  await work.call('cancelWorkPackage');
  expect((await telegram.received(OWNER, /The package was cancelled/)).text).toContain('Given up');
});

it('passes on an agent’s warning, and not its routine note', async () => {
  const project = await addProject(countersign);
  const { id: sessionId } = await project.start();
  const agent = new TokenHolder(countersign, await projectToken(countersign, project.id));
  await agent.call('add_note', { sessionId, message: 'Reading the code' });
  await agent.call('add_note', { sessionId, level: 'WARNING', message: 'The cache is never emptied' });
  await telegram.received(OWNER, /warns\nThe cache is never emptied/);
  expect(telegram.messages.filter((message) => message.text.includes('Reading the code'))).toEqual([]);
});

it('shows a flag in an approval', async () => {
  const session = await (await addProject(countersign)).start('Skip a test');
  await session.create('a.spec.js', "it.skip('adds', () => {});\n");
  await session.validate();
  expect((await telegram.received(OWNER, /Land “Skip a test”/)).text).toMatch(
    /Approving accepts this: .*a\.spec\.js/,
  );
});

it('tells of a pause of everything, and ends it', async () => {
  await countersign.graphql('mutation { pauseEverything { since } }');
  telegram.send(OWNER, '/status');
  await telegram.received(OWNER, /Everything is paused/);
  telegram.send(OWNER, '/resume');
  await telegram.received(OWNER, /Resumed everything/);
  expect(await countersign.graphql('{ pause { since } }')).toEqual({ pause: null });
});

it('names the cause once when the bot is blocked, or has a webhook', async () => {
  const health = async () =>
    (await countersign.graphql('{ health { name detail } }')).health.find(({ name }) => name === 'Telegram')
      .detail;
  const { users } = (await countersign.graphql('{ telegram { users { id } } }')).telegram;
  for (let left = users.length; left > 0; left--)
    telegram.failNext('sendMessage', 403, undefined, 'Forbidden: bot was blocked by the user');
  await (await importPackage(countersign, { chunks: [chunk('never')] })).call('cancelWorkPackage');
  await eventually(async () => expect(await health()).toContain('must unblock the bot'));

  telegram.failNext(
    'getUpdates',
    409,
    undefined,
    "Conflict: can't use getUpdates method while webhook is active",
  );
  await eventually(async () => expect(await health()).toContain('deleteWebhook'));
  expect((await countersign.graphql('mutation { restartTelegram { state } }')).restartTelegram.state).toBe(
    'POLLING',
  );
});

it('polls from one of two servers, and loses nothing to a 409, a 429 or a restart', async () => {
  const second = countersign.beside(options);
  await second.start();
  const bothAre = (state) =>
    eventually(async () => {
      for (const server of [countersign, second]) expect(await bridgeState(server)).toBe(state);
      return true;
    });
  await bothAre('POLLING');
  const { id } = await (await addProject(countersign)).start();
  expect((await countersign.cli(['action', 'run', id, 'stop_telegram', '--yes'])).stdout).toContain(
    'stopped',
  );
  await bothAre('STOPPED');
  expect((await second.cli(['action', 'run', id, 'start_telegram', '--yes'])).stdout).toContain('polling');
  await bothAre('POLLING');

  telegram.failNext('getUpdates', 409);
  await eventually(() => !telegram.hasFailuresLeft);
  telegram.failNext('getUpdates', 429, { retry_after: 3600 });
  await eventually(() => !telegram.hasFailuresLeft);
  await bothAre('FAILING');
  await countersign.graphql('mutation { restartTelegram { state } }');
  await bothAre('POLLING');
  telegram.failNext('getUpdates', 429, { retry_after: 3600 });
  await bothAre('FAILING');
  expect(await second.cli(['action', 'run', id, 'restart_telegram', '--yes'])).toMatchObject({ code: 0 });
  await bothAre('POLLING');
  await second.stop();

  telegram.failNext('sendMessage', 429, { retry_after: 3600 });
  const session = await awaitingApproval(await addProject(countersign), 'After an outage');
  await eventually(async () =>
    (await countersign.graphql('{ outbox { error } }')).outbox.some(({ error }) => error?.includes('429')),
  );
  expect((await countersign.graphql('{ health { name status } }')).health).toContainEqual({
    name: 'Telegram',
    status: 'FAILING',
  });
  await countersign.restart();
  for (const user of [OWNER, NEWCOMER]) await telegram.received(user, /After an outage/);
  await telegram.press(OWNER, await telegram.received(OWNER, /After an outage/), 'approve');
  expect(await session.settled()).toMatchObject({ status: 'LANDED', reviews: [{ decision: 'APPROVED' }] });
  expect(telegram.conflicts).toBe(0);
});

it('answers a restart with its outcome, and not with what a slow server reported before', async () => {
  const second = countersign.beside(options);
  await second.start();
  telegram.failNext('getUpdates', 429, { retry_after: 3600 });
  await eventually(async () => (await bridgeState(second)) === 'FAILING');

  process.kill(countersign.server.pid, 'SIGSTOP');
  const [{ restartTelegram }] = await Promise.all([
    second.graphql('mutation { restartTelegram { state error } }'),
    sleep(1000).then(() => process.kill(countersign.server.pid, 'SIGCONT')),
  ]);
  await second.stop();
  expect(restartTelegram).toEqual({ state: 'POLLING', error: null });
});

it("reaches Telegram and webhooks through the machine's proxy", async () => {
  const asked = new Set();
  const proxy = createServer().on('connect', ({ url }, socket) => {
    asked.add(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const behind = await startCountersign({
    settings: {
      telegram: { allowedUsers: [OWNER], apiRoot: 'https://telegram.invalid' },
      webhooks: { ci: { url: 'https://hook.invalid/', secretEnv: 'SIGNING' } },
    },
    env: { ...options.env, HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}` },
  });
  await (await importPackage(behind, { chunks: [chunk('never')] })).call('cancelWorkPackage');
  await eventually(() => expect([...asked].sort()).toEqual(['hook.invalid:443', 'telegram.invalid:443']));
  await behind.stop();
  proxy.close();
});
