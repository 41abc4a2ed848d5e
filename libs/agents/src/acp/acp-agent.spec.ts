import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { Conversation, SECRET } from './testing/conversation';

let talk: Conversation;
const begin = (options?): Conversation => (talk = new Conversation(options));
const requests = () => [...talk.questions.values()].map(({ request }) => request);

afterEach(async () => {
  const left = talk.running();
  await talk.end();
  expect(left).toEqual([]);
});

describe('a turn', () => {
  it('streams what the agent does, checkpoints its writes, and ends all that it started', async () => {
    const outcome = await begin().prompt(
      `${SECRET} [daemon][think Hm][plan Write][say First][write a.txt][cost 0.5][cost 2][say Do][say ne\u2028.][stop end_turn]`,
    );

    expect(outcome).toEqual({ outcome: 'replied', reply: 'Done\u2028.' });
    expect(talk.events.slice(0, 3)).toEqual([
      { type: 'thought', text: 'Hm' },
      { type: 'plan', entries: [{ text: 'Write', status: 'pending' }] },
      { type: 'message', text: 'First' },
    ]);
    expect(talk.events).toContainEqual(
      expect.objectContaining({ title: 'Write a.txt', status: 'succeeded' }),
    );
    expect(talk.checkpoints).toEqual([['Write a.txt', ['a.txt']]]);
    expect(talk.spent.map(Object.values)).toEqual([
      [0, 0, 0.5],
      [0, 0, 1.5],
      [20, 10, null],
    ]);
    expect(talk.received('new')[0].mcpServers).toMatchObject([{ headers: [{ value: 'Bearer token' }] }]);
    expect(talk.received('prompt')[0]).not.toContain(SECRET);
    expect(talk.pids()).toHaveLength(2);
  });

  it('logs and skips a banner, and estimates the tokens of an agent that counts none', async () => {
    begin({ env: { FAKE_BANNER: 'Welcome!\n{"level":"info"}\n42\nno newline' } });
    expect(await talk.prompt('[say Hi]')).toEqual({ outcome: 'replied', reply: 'Hi' });
    expect(talk.logged).toEqual(['Welcome!', '"info"', '42'].map((text) => expect.stringContaining(text)));
    expect(talk.spent[0].inputTokens).toBeGreaterThan(0);
  });

  it('sets up a session as its preset says', async () => {
    await begin({ preset: 'claude' }).prompt('[say Hi]');
    expect(talk.received('new')[0]._meta.claudeCode.options.settingSources).toEqual(['user']);
    expect(talk.received('mode')).toEqual(['default']);
  });

  it('is interrupted by steering, and goes on in the same session', async () => {
    begin().onEvent = () => talk.events.length === 1 && talk.steering.push('[say Steered]');
    expect(await talk.prompt('[say Working][wait]')).toEqual({ outcome: 'replied', reply: 'Steered' });
    expect(talk.received('new')).toHaveLength(1);
  });

  it.each(['wait', 'hang'])('is cancelled while the agent does [%s]', async (step) => {
    begin().onEvent = () => talk.abort.abort();
    expect(await talk.prompt(`[say Working][${step}]`)).toEqual({ outcome: 'cancelled' });
    expect(talk.received('cancel')).toHaveLength(1);
  });

  it('stops the agent when a budget is used up', async () => {
    begin().onEvent = () => (talk.paused = true);
    expect(await talk.prompt('[say Working][wait]')).toEqual({ outcome: 'waiting' });
  });
});

describe('a follow-up', () => {
  it('loads the conversation, and does not show its past again', async () => {
    await begin({ env: { FAKE_LOADS: 'yes' } }).prompt('[say One]');
    expect(await talk.prompt('[say Two]')).toEqual({ outcome: 'replied', reply: 'Two' });
    expect(talk.received('prompt')[1]).toBe('[say Two]');
    expect(talk.events.map(({ text }) => text)).toEqual(['One', 'Two']);
  });

  it('starts again from a recap when it cannot be loaded', async () => {
    await begin({ env: { FAKE_LOADS: 'badly' } }).prompt('First [say One]');
    await talk.prompt('Second');
    expect(talk.received('prompt')[1]).toMatch(/Be brief.*First.*Your reply to it\s+One.*Second/s);
    expect(talk.events).toContainEqual({ type: 'notice', text: expect.stringContaining('recap') });
  });
});

describe('a permission request', () => {
  it('parks the process, and asks again for a second use of one yes', async () => {
    begin().policy = 'waiting';
    expect(await talk.prompt('[run make][run make][say Done]')).toEqual({ outcome: 'waiting' });
    expect(talk.running()).toHaveLength(1);
    talk.answer('allow');
    expect(await talk.resume()).toEqual({ outcome: 'waiting' });
    talk.answer('allow');

    expect(await talk.resume()).toEqual({ outcome: 'replied', reply: 'Done' });
    expect(requests()).toMatchObject([{ tool: 'shell', command: 'make' }, { command: 'make' }]);
    expect(talk.received('answer')).toEqual(['allow_once', 'allow_once']);
    expect(talk.pids()).toHaveLength(1);
  });

  it.each([
    ['the server restarted', () => talk.parking.releaseAll()],
    [
      'the workspace was built anew',
      () => [rmSync, mkdirSync].map((act) => act(talk.directory, { recursive: true })),
    ],
  ])('is not asked twice after %s', async (_, disturb) => {
    begin({ env: { FAKE_LOADS: 'yes' } }).policy = 'waiting';
    await talk.prompt('[write a.txt][say Done]');
    await disturb();
    talk.answer('allow');

    expect(await talk.resume()).toEqual({ outcome: 'replied', reply: 'Done' });
    expect(requests()).toMatchObject([
      { tool: 'apply_changes', paths: ['a.txt'], details: expect.stringContaining('+new') },
    ]);
    expect(talk.received('load')).toHaveLength(1);
    expect(talk.received('prompt')[1]).toContain('Make exactly the same call again');
    expect(readdirSync(talk.directory)).toEqual(['a.txt']);
  });

  it('keeps a denial, and tells an agent that gives up at it to go on', async () => {
    begin().policy = 'deny';
    expect(await talk.prompt('[write ../b][write ../b][stop cancelled]')).toMatchObject({
      outcome: 'replied',
    });
    expect(requests()).toMatchObject([{ paths: ['../b'] }]);
    expect(talk.received('answer')).toEqual(['reject_once', 'reject_once']);
    expect(talk.received('prompt')[1]).toContain('denied');
  });

  it('needs no policy to refuse a reader its edit, or to allow our own MCP tools', async () => {
    await begin().prompt('[write a.txt][mcp mcp__countersign__note][mcp mcp__other__x][say Ok]', {
      access: 'read',
    });
    expect(talk.received('answer')).toEqual(['reject_once', 'allow_once', 'allow_once']);
    expect(requests()).toMatchObject([{ tool: 'mcp__other__x' }]);
  });
});

describe('a failure', () => {
  it('of a crash shows the last words, and keeps the work', async () => {
    expect(await begin().prompt('[write a.txt][crash Out of memory]')).toMatchObject({
      kind: 'CRASHED',
      message: 'fake exited with 3 before it replied.\nOut of memory',
    });
    expect(talk.checkpoints).toHaveLength(1);
  });

  it.each([
    ['SILENT', { silenceMs: 300 }, '[hang]', 'agents.fake.silence'],
    ['STUCK', { timeoutMs: 300 }, '[wait]', 'agents.fake.timeout'],
    ['STUCK', {}, '[stop max_tokens]', 'split the work'],
    ['SIGN_IN', { preset: 'codex', env: { FAKE_SIGNED_OUT: '1' } }, '', 'codex login'],
    ['UNAVAILABLE', { preset: 'gemini', command: ['gemini'] }, '', 'npm install -g @google/gemini-cli'],
    ['CRASHED', { command: ['/bin/sh', '-c', 'echo Usage'] }, '', 'speaks ACP'],
  ])('%s with %j %s names the next action', async (kind, options, prompt, nextAction) => {
    const path = { PATH: '/nowhere', ...options.env };
    expect(await begin({ ...options, env: path }).prompt(prompt)).toMatchObject({
      kind,
      nextAction: expect.stringContaining(nextAction),
    });
  });

  it('of a rate limit comes only after longer and longer waits', async () => {
    const waits = [];
    let outcome = await begin().prompt('[fail Usage limit reached]');
    for (; outcome.outcome === 'waiting'; outcome = await talk.resume()) waits.push(outcome.until.getTime());
    expect(waits).toHaveLength(6);
    expect(waits).toEqual(waits.toSorted());
    expect(talk.events[0].text).toMatch(/Usage limit reached.*tried again in 1m/s);
    expect(outcome).toMatchObject({ kind: 'RATE_LIMITED' });
  });
});
