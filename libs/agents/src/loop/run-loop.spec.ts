import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { parseSettings } from '@countersign/core';
import { diagnose } from '../models/diagnose';
import { tryModel } from '../models/try-model';
import { calls, KEY, PROVIDERS, Rig } from './testing/rig';

const PNG = Buffer.from('\x89PNG a picture', 'latin1');
const WAITS = { outcome: 'waiting', until: expect.any(Date), cause: expect.any(String) };

let rig: Rig;

const start = async (provider = 'openai-compatible', settings = {}) =>
  (rig = await Rig.start(provider, settings));
const error = (status: number, message: string, headers = {}) => ({ status, message, headers });
const replied = (reply: string) => ({ outcome: 'replied', reply });
const read = (path = 'a.txt') => calls('read_file', { path });

afterEach(() => rig.server.stop());

describe.each(PROVIDERS)('over the %s API', (provider) => {
  beforeEach(() => start(provider, { price: { input: 3, output: 15, cachedInput: 0.3 } }));
  afterEach(() => expect(rig.server.refusals).toEqual([]));

  it('calls a tool, streams its reply and counts the cost, with that of the cache', async () => {
    const cacheWrite = provider === 'anthropic' ? 400 : 0;
    rig.queue(read(), {
      text: 'It says hello.',
      usage: { input: 1000, output: 100, cacheRead: 500, cacheWrite },
    });
    expect(await rig.turn()).toEqual(replied('It says hello.'));
    expect(rig.toolCalls).toMatchObject([{ name: 'read_file', input: { path: 'a.txt' } }]);
    expect(rig.sent(1)).toContain('the content');
    expect(rig.text('message')).toBe('It says hello.');
    expect(rig.spent[1]).toEqual({
      ...{ inputTokens: 1000, outputTokens: 100, cacheReadTokens: 500, cacheWriteTokens: cacheWrite },
      model: rig.model().settings.model,
      costUsd: expect.closeTo(cacheWrite ? 0.00345 : 0.00315, 8),
    });
  });

  it('waits as long as a 429 asks, and after a 529, and goes on', async () => {
    rig.queue(error(429, 'Slow down', { 'retry-after': '3600' }), error(529, 'Overloaded'), 'Done.');
    expect(await rig.turn()).toEqual(WAITS);
    expect(rig.text('notice')).toBe('main answered 429: Slow down. It can be tried again in 1h.');
    expect(await rig.turn()).toEqual(WAITS);
    expect(await rig.turn()).toEqual(replied('Done.'));
    expect(rig.sent(2)).toBe(rig.sent(0));
  });

  it.each([
    ['closes cleanly in mid-reply', { text: 'Half', ending: 'broken' }],
    ['closes before its call ends', { text: 'Half', ...read(), ending: 'broken' }],
    ['gives a reason that no one knows', { text: 'Half', ending: 'OUT_OF_LUCK' }],
  ])('tries again after a stream that %s', async (_, reply) => {
    rig.queue(reply, 'Whole.');
    expect(await rig.turn()).toEqual(WAITS);
    expect(rig.text('notice')).toContain('broke off its reply');
    expect(await rig.turn()).toEqual(replied('Whole.'));
    expect(rig.sent(1)).not.toContain('Half');
    expect(rig.toolCalls).toEqual([]);
  });

  it('fails at a refusal with its cause, and pays for it', async () => {
    rig.queue({ text: 'I will not.', ending: 'refusal' });
    expect(await rig.turn()).toMatchObject({
      kind: 'REFUSED',
      message: expect.stringContaining('I will not.'),
    });
    expect(rig.spent).toHaveLength(1);
  });

  it('asks again after an empty reply, but not for ever', async () => {
    rig.queue(read(), '', 'Done.', '', ' \n', '');
    expect(await rig.turn()).toEqual(replied('Done.'));
    expect(await rig.turn({ turnId: 'second' })).toMatchObject({
      message: 'main gave 3 empty replies in a row.',
    });
  });

  it('goes on with a reply that was cut off, and never makes a call that was', async () => {
    rig.queue({ ...calls('read_file', { path: 'whole' }, { path: 'cu' }), ending: 'length' });
    rig.queue({ text: '{"steps": [', ending: 'length' }, ']}');
    expect(await rig.turn()).toEqual(replied('{"steps": []}'));
    expect(rig.toolCalls.map(({ input }) => input.path)).toEqual(['whole']);
    rig.server.respond = () => ({ text: 'And', ending: 'length' });
    expect(await rig.turn({ turnId: 'second' })).toMatchObject({
      nextAction: expect.stringContaining('maxOutputTokens'),
    });
  });

  it('keeps its prefix when a later turn has other memories, and drops a memory that is gone', async () => {
    const first = { turnId: 'first', context: 'Tabs are preferred.', attachments: [] };
    rig.queue(read(), 'One.', 'Two.', 'Three.');
    await rig.turn(first);
    await rig.turn({ turnId: 'second', context: 'Prices are in cents.', earlier: [first] });
    expect(rig.sent(2).startsWith(rig.sent(1))).toBe(true);
    expect(rig.sent(2)).toContain('cents');
    expect(JSON.stringify([rig.state, rig.events])).not.toMatch(/Tabs|cents/);
    expect(await rig.turn({ turnId: 'third', instructions: 'Be briefer.' })).toEqual(replied('Three.'));
    expect(rig.sent(3)).not.toMatch(/Tabs|cents/);
  });

  it('shows the model attached files, and an image that it reads', async () => {
    const seen = Buffer.from('\x89PNG another', 'latin1').toString('base64');
    rig.tool = () => ({
      outcome: 'succeeded',
      output: 'An image',
      picture: { mediaType: 'image/png', data: seen },
    });
    rig.queue(calls('read_file', { path: 'a.png' }, { path: 'b.png' }), 'Blue.');
    const attachments = [
      { name: 'shot.png', mediaType: 'image/png', content: PNG },
      { name: 'log.txt', mediaType: 'text/plain', content: Buffer.from('Line 7 failed') },
    ];
    expect(await rig.turn({ attachments })).toEqual(replied('Blue.'));
    for (const text of [PNG.toString('base64'), 'Line 7 failed', seen]) expect(rig.sent(1)).toContain(text);
    expect(JSON.stringify(rig.state)).not.toContain('Line 7');
  });

  it('makes room when the server finds the conversation too long', async () => {
    rig.server.contextTokens = 6000;
    rig.tool = ({ path }) => ({ outcome: 'succeeded', output: `${'word '.repeat(1000)}end of ${path}` });
    rig.server.respond = ({ tools }) =>
      tools.length === 0
        ? 'I read files.'
        : rig.toolCalls.length < 12
          ? read(`f${rig.toolCalls.length}`)
          : 'Done.';
    expect(await rig.turn()).toEqual(replied('Done.'));
    expect(rig.sent(-1)).toMatch(/Read it.*I read files.*end of f11/s);
    expect(rig.server.refusals.splice(0)).toEqual([expect.stringMatching(/too long|context|maximum/)]);
  });

  it('names the variable of a key that is missing or refused', async () => {
    const usual = { ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'b', GOOGLE_GENERATIVE_AI_API_KEY: 'c' };
    expect((await tryModel(rig.model(usual))).message).toContain('KEY is not set');
    expect(rig.server.requests).toEqual([]);
    rig.queue(error(401, 'Bad key'));
    expect(await rig.turn()).toMatchObject({
      kind: 'SIGN_IN',
      nextAction: 'Check the key in MOCK_MODEL_KEY.',
    });
  });

  it('goes on with a conversation that another provider began', async () => {
    rig.provider = provider === 'anthropic' ? 'openai' : 'anthropic';
    rig.queue(read(), error(529, 'Overloaded'), 'Done.');
    await rig.turn();
    rig.provider = provider;
    expect(await rig.turn()).toEqual(replied('Done.'));
    expect(rig.sent(2)).toContain('the content');
  });
});

describe('a model', () => {
  it('sends its headers, its limit of output and its effort', async () => {
    await start('openai-compatible', {
      headers: { 'X-Team': 'a ${TEAM}' },
      maxOutputTokens: 777,
      reasoning: 'high',
    });
    expect((await tryModel(rig.model())).message).toContain('TEAM is not set');
    await tryModel(rig.queue('OK').model({ ...rig.env, TEAM: 'b' }));
    expect(rig.server.requests).toMatchObject([
      { headers: { 'x-team': 'a b' }, body: { max_tokens: 777, reasoning_effort: 'high' } },
    ]);
  });

  it("shows the SDK's warning once, when it caps a model that it does not know", async () => {
    await (await start('anthropic')).queue(read(), 'Done.').turn();
    expect(rig.text('notice').match(/limited to 4096/g)).toHaveLength(1);
  });

  it('goes on with a server that refuses replayed reasoning', async () => {
    await start('openai-compatible', { model: 'groq' });
    expect(await rig.queue(read('a'), read('b'), 'Done.').turn()).toEqual(replied('Done.'));
    expect(rig.server.refusals).toHaveLength(1);
    expect(rig.server.requests.at(-1).body.stream_options).toBeDefined();
  });

  it('says so when its server takes no image', async () => {
    (await start()).queue(error(400, 'This model does not support image input'), 'I see none.');
    await rig.turn({ attachments: [{ name: 'a.png', mediaType: 'image/png', content: PNG }] });
    expect(rig.text('notice')).toContain('refused an image');
    expect(rig.sent(1)).toContain('A file is left out');
  });

  it.each([4000, 4096, 2050, 3000])('notices that its server read only %d tokens', async (input) => {
    (await start()).queue({ ...read(), usage: { input } });
    expect(
      await rig.turn({ prompt: 'Some words to read. '.repeat(input === 3000 ? 2000 : 1200) }),
    ).toMatchObject({
      outcome: 'failed',
      nextAction: expect.stringContaining('OLLAMA_CONTEXT_LENGTH'),
    });
    expect(rig.toolCalls).toEqual([]);
  });

  it('is reached through the proxy, unless it is on this machine', async () => {
    await start('openai-compatible', { baseUrl: 'http://model.invalid/v1' });
    const asked = [];
    const proxy = createServer((request, response) => {
      asked.push(request.url);
      const { method, headers } = request;
      request.pipe(
        forward(rig.server.url + new URL(request.url).pathname, { method, headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
        ),
      );
    }).on('connect', (request, socket) => {
      asked.push(request.url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const address = `127.0.0.1:${proxy.address().port}`;
    const env = { ...rig.env, HTTP_PROXY: address, HTTPS_PROXY: `http://${address}` };
    const at = (baseUrl) =>
      tryModel(Object.assign(rig.queue('OK').model(env), { settings: { ...rig.model().settings, baseUrl } }));
    const results = [
      await at('http://model.invalid/v1'),
      await at(`${rig.server.url}/v1`),
      await at('https://model.invalid/v1'),
    ];
    proxy.close().closeAllConnections();
    expect(results.map(({ ok }) => ok)).toEqual([true, true, false]);
    expect(asked).toEqual(['http://model.invalid/v1/chat/completions', 'model.invalid:443']);
  });
});

describe('the loop', () => {
  beforeEach(() =>
    start('openai-compatible', {
      model: 'deepseek',
      maxSteps: 12,
      contextTokens: 4000,
      structuredOutput: true,
    }),
  );
  afterEach(() => expect(rig.server.refusals).toEqual([]));

  const contents = (index) => rig.server.requests[index].body.messages.map(({ content }) => content);

  it('suspends on a waiting call, and makes that call again from its saved state', async () => {
    rig.queue(calls('read_file', { path: 'a' }, { path: 'b' }), 'Done.');
    rig.tool = ({ path }) => (path === 'a' ? { outcome: 'succeeded', output: 'A' } : { outcome: 'waiting' });
    expect(await rig.turn()).toEqual({ outcome: 'waiting' });
    rig.tool = () => ({ outcome: 'succeeded', output: 'B' });
    rig.steering.push('Mind the tests.');
    expect(await rig.turn()).toEqual(replied('Done.'));
    expect(rig.toolCalls.map(({ input }) => input.path)).toEqual(['a', 'b', 'b']);
    expect(rig.toolCalls[2].id).toBe(rig.toolCalls[1].id);
    expect(contents(1).slice(-3)).toEqual(['A', 'B', 'Mind the tests.']);
  });

  it('stops a model that repeats a failing call, but not one that tries something new in between', async () => {
    rig.tool = ({ path }) => ({ outcome: path === 'gone' ? 'failed' : 'succeeded', output: path });
    rig.queue(...'gone a gone b gone b gone gone gone never'.split(' ').map((path) => read(path)));
    expect(await rig.turn()).toMatchObject({ kind: 'STUCK', message: expect.stringContaining('4 times') });
    expect(rig.toolCalls).toHaveLength(9);
  });

  it('bounds its steps and its context, also when the model gives no summary', async () => {
    rig.tool = ({ path }) => ({ outcome: 'succeeded', output: `${'word '.repeat(1000)}end of ${path}` });
    rig.server.respond = ({ tools }) => (tools.length > 0 ? read(`file${rig.toolCalls.length}`) : '');
    expect(await rig.turn()).toMatchObject({ kind: 'STUCK', message: expect.stringContaining('12 calls') });
    expect(rig.sent(-1).length).toBeLessThan(16_000);
    expect(rig.sent(-1)).toMatch(/Read it.*end of file10/s);
  });

  it('shortens a request that is too large for a minute, and gives up on one that cannot be', async () => {
    const tooLarge = error(
      429,
      'Request too large for small on tokens per min (TPM): Limit 3000, Requested 3500.',
    );
    rig.tool = () => ({ outcome: 'succeeded', output: 'word '.repeat(2000) });
    expect(await rig.queue(tooLarge).turn()).toMatchObject({
      nextAction: expect.stringContaining('Shorten'),
    });
    expect(await rig.queue(read(), tooLarge, 'Done.').turn({ turnId: 'second' })).toEqual(replied('Done.'));
    expect(rig.sent(3).length).toBeLessThan(rig.sent(2).length / 2);
    expect(rig.shortened).toEqual([{ name: 'read_file', input: rig.toolCalls[0].input }]);
  });

  it('does not summarise at every step when the prompt alone fills the context', async () => {
    rig.tool = () => ({ outcome: 'succeeded', output: 'word '.repeat(100) });
    rig.server.respond = ({ tools }) => (tools.length > 0 ? read(`file${rig.toolCalls.length}`) : 'I read.');
    await rig.turn({ prompt: 'Some words. '.repeat(1300) });
    expect(rig.server.requests.filter(({ tools }) => tools.length === 0).length).toBeLessThan(4);
  });

  it('puts off the calls of a step whose results it could not show whole', async () => {
    rig.tool = () => ({ outcome: 'succeeded', output: 'word '.repeat(1000) });
    await rig.queue(calls('read_file', { path: 'a' }, { path: 'b' }), 'Done.').turn();
    expect(rig.toolCalls).toHaveLength(1);
    expect(contents(1).slice(-2)).toEqual([
      'word '.repeat(1000),
      expect.stringContaining('Make this call again'),
    ]);
  });

  it('tells the model of a call that cannot be made', async () => {
    expect(await rig.queue(calls('constructor', {}), 'Sorry.').turn()).toEqual(replied('Sorry.'));
    expect(rig.toolCalls).toEqual([]);
    expect(contents(1).at(-1)).toContain('constructor');
  });

  it('asks for structured output, and does without it and without usage where they are refused', async () => {
    rig.queue(error(400, 'Unknown field'), { text: 'Here: {"steps": []}', usage: { input: 0, output: 0 } });
    expect(await rig.turn({ replySchema: { type: 'object' } })).toEqual(replied('Here: {"steps": []}'));
    const [first, second] = rig.server.requests.map(({ body }) => body);
    expect(first).toMatchObject({ response_format: { type: 'json_schema' }, stream_options: {} });
    expect(second.response_format ?? second.stream_options).toBeUndefined();
    expect(rig.sent(1)).toContain('JSON Schema');
    expect(rig.spent).toMatchObject([{ costUsd: null }]);
    expect(rig.spent[0].inputTokens).toBeGreaterThan(20);
  });

  it('sends no secret', async () => {
    rig.tool = () => ({ outcome: 'succeeded', output: KEY });
    await rig.queue(read(), 'Done.').turn({ prompt: `Use ${KEY}`, instructions: KEY });
    expect(rig.sent(1)).not.toContain(KEY);
  });

  it('calls no model while paused, and remembers the turn before', async () => {
    rig.queue('One.', 'Two.').mayGoOn = false;
    expect(await rig.turn()).toEqual({ outcome: 'waiting' });
    expect(rig.server.requests).toEqual([]);
    rig.mayGoOn = true;
    await rig.turn();
    expect(await rig.turn({ turnId: 'second', prompt: 'Again.' })).toEqual(replied('Two.'));
    expect(contents(1)).toEqual(['Be brief.', 'Read it.', 'One.', 'Again.']);
  });

  it('is cancelled in mid-stream', async () => {
    const cancellation = new AbortController();
    jest.spyOn(rig.queue('A reply.').events, 'push').mockImplementation(() => {
      cancellation.abort();
      return 0;
    });
    expect(await rig.turn({ signal: cancellation.signal })).toEqual({ outcome: 'cancelled' });
  });

  it('gives up on an outage that does not end, and at once when the credit is gone', async () => {
    rig.server.respond = () => error(503, 'Down');
    for (let attempt = 0; attempt < 8; attempt++) expect((await rig.turn()).outcome).toBe('waiting');
    expect(await rig.turn()).toMatchObject({ outcome: 'failed', kind: 'UNAVAILABLE' });
    rig.queue({ status: 429, message: 'No more', code: 'insufficient_quota' });
    expect(await rig.turn({ turnId: 'second' })).toMatchObject({ outcome: 'failed', kind: 'RATE_LIMITED' });
  });

  it.each([
    ['{"error": {"type": "usage_limit_reached", "resets_in_seconds": 7200}}', 7_200_000],
    ['{"error": {"details": [{"retryDelay": "30s"}]}}', 30_000],
  ])('reads when a limit ends from %s', (responseBody, retryAfterMs) => {
    const { main } = parseSettings('models: { main: { provider: google, model: a } }').models;
    expect(diagnose({ statusCode: 429, responseBody }, main).diagnosis).toMatchObject({ retryAfterMs });
  });
});
