import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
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
    expect(talk.spent).toMatchObject([
      { costUsd: 0.5 },
      { costUsd: 1.5 },
      { inputTokens: 20, outputTokens: 10, model: 'small' },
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

describe('a task', () => {
  it('gets the model and then the effort that a person chose, from what the agent offers', async () => {
    await begin({ tuning: { model: 'the LARGE one', effort: 'high' } }).prompt('[say Hi]');
    expect(talk.received('option')).toEqual(['model large', 'effort high']);
    expect(talk.spent).toMatchObject([{ model: 'large' }]);
  });

  it('is not begun with an effort that the model lacks', async () => {
    const { message } = await begin({ tuning: { model: null, effort: 'high' } }).prompt('[say Hi]');
    expect(message).toBe('fake has no effort "high". Choose from: low.');
    expect(talk.received('prompt')).toEqual([]);
  });

  it('can be prepared by asking what the agent offers', async () => {
    expect(await begin().offers()).toMatchObject({
      model: [{ value: 'small' }, { value: 'large' }],
      effort: [{ value: 'low' }],
    });
  });

  it('comes with its files, which are gone afterwards', async () => {
    const attachments = [
      { name: 'shot.png', mediaType: 'image/png', content: Buffer.from('picture') },
      { name: 'log.txt', mediaType: 'text/plain', content: Buffer.from('Line 7 failed') },
    ];
    const onDisk = () => /is at (\S+)/.exec(talk.received('prompt')[0])[1];
    let read;
    begin().onEvent = () => (read = readFileSync(onDisk(), 'utf8'));
    await talk.prompt('[say Hi]', { attachments });
    expect(talk.received('prompt')[0]).toContain('Line 7 failed');
    expect(talk.received('image')).toMatchObject([{ mimeType: 'image/png', data: btoa('picture') }]);
    expect([read, existsSync(onDisk())]).toEqual(['picture', false]);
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
    ['STUCK', { env: { FAKE_OTHERWISE: '[stop max_tokens]' } }, '', 'split the work'],
    ['REFUSED', {}, '[say No][stop refusal]', 'Reword'],
    ['REFUSED', {}, '[retry SAFETY_BLOCKED][cost 0]', 'Reword'],
    ['UNAVAILABLE', { env: { FAKE_OTHERWISE: '' } }, '[say I will look][run ls]', 'Reword'],
    ['RATE_LIMITED', { preset: 'claude' }, '[kind billing_error]', 'Add credit'],
    [
      'UNAVAILABLE',
      { preset: 'codex' },
      '[report service|unexpected status 400 Bad Request]',
      'own settings',
    ],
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

  it.each([
    ['a 429 that Codex reports', '[report limit|exceeded retry limit, last status: 429]', '1m'],
    ['a 503 that Codex reports', '[report service|unexpected status 503]', '15s'],
    ['a stream that never came to its end', '[say Half][retry][say Half]', '15s'],
  ])('is waited out after %s', async (_, prompt, wait) => {
    expect(await begin({ preset: 'codex' }).prompt(prompt)).toMatchObject({
      outcome: 'waiting',
      until: expect.any(Date),
    });
    expect(talk.events.at(-1).text).toContain(`tried again in ${wait}`);
  });

  it.each([
    ['[say It ][stop max_tokens]', 'It Went on'],
    ['[say It ][kind max_output_tokens]', 'It Went on'],
    ['[say I will look][run ls]', 'Went on'],
    ['[say Half][retry][say Whole][cost 0]', 'Whole'],
  ])('is none when the agent can go on from %s', async (prompt, reply) => {
    expect(await begin().prompt(prompt)).toEqual({ outcome: 'replied', reply });
  });

  it('loses nothing of a first prompt that the agent may have dropped', async () => {
    await begin({ env: { FAKE_LOADS: 'yes' } }).prompt('Greet [think Hm]');
    await talk.prompt('[say Hi]');
    expect(talk.received('prompt')).toEqual(Array(4).fill(expect.stringContaining('Be brief.')));
  });

  it('of a full context comes after one fresh start', async () => {
    begin({ env: { FAKE_LOADS: 'yes' } });
    expect(await talk.prompt('[fail Prompt is too long]')).toMatchObject({ kind: 'STUCK' });
    expect(talk.received('new')).toHaveLength(2);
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
