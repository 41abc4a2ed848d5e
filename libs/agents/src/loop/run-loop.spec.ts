import { parseSettings } from '@countersign/core';
import { diagnose } from '../models/diagnose';
import { tryModel } from '../models/try-model';
import { calls, KEY, Rig } from './testing/rig';

let rig: Rig;

async function start(provider = 'openai-compatible', settings = {}): Promise<void> {
  rig = new Rig(provider, settings);
  await rig.server.start();
}

const error = (status: number, message: string, retryAfter?: number) => ({
  status,
  error: { message },
  retryAfter,
});
const sent = (index: number) => JSON.stringify(rig.requests.at(index).messages);
const replied = (reply: string) => ({ outcome: 'replied', reply });

afterEach(() => rig.server.stop());

describe.each(['anthropic', 'openai', 'google', 'openai-compatible'])('over the %s API', (provider) => {
  beforeEach(() => start(provider, { price: { input: 3, output: 15 } }));

  it('calls a tool, streams its reply and counts the cost', async () => {
    const usage = {
      ...{ prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 },
      ...{ input_tokens: 1000, output_tokens: 100 },
      ...{ promptTokenCount: 1000, candidatesTokenCount: 100, totalTokenCount: 1100 },
    };
    rig
      .queue(calls('read_file', { path: 'a.txt' }))
      .queue({ content: 'It says hello.', usage }, { chunkSize: 4 });
    expect(await rig.turn()).toEqual(replied('It says hello.'));
    expect(rig.toolCalls).toMatchObject([{ name: 'read_file', input: { path: 'a.txt' } }]);
    expect(sent(1)).toContain('the content');
    expect(rig.events.filter(({ type }) => type === 'message')).toHaveLength(4);
    expect(rig.spent[1]).toEqual({ inputTokens: 1000, outputTokens: 100, costUsd: 0.0045 });
  });

  it('waits as long as a 429 asks, and after a 529, and goes on', async () => {
    rig
      .queue(error(429, 'Slow down', 3600))
      .queue(error(529, 'Overloaded'))
      .queue('Done.');
    expect(await rig.turn()).toEqual({ outcome: 'waiting', until: expect.any(Date) });
    expect(rig.text('notice')).toBe('main answered 429: Slow down. It can be tried again in 1h.');
    expect(await rig.turn()).toEqual({ outcome: 'waiting', until: expect.any(Date) });
    expect(await rig.turn()).toEqual(replied('Done.'));
    expect(sent(2)).toBe(sent(0));
  });

  it('never takes a broken stream for a reply', async () => {
    rig.queue('Half of a long answer.', { chunkSize: 2, truncateAfterChunks: 7, latency: 2 }).queue('Whole.');
    expect(await rig.turn()).toEqual({ outcome: 'waiting', until: expect.any(Date) });
    expect(rig.text('notice')).toContain('broke off its reply');
    expect(await rig.turn()).toEqual(replied('Whole.'));
    expect(sent(1)).not.toContain('Half');
  });

  it('names the variable of a key that is missing or refused', async () => {
    const usual = { ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'b', GOOGLE_GENERATIVE_AI_API_KEY: 'c' };
    expect((await tryModel(rig.model(usual))).message).toContain('KEY is not set');
    expect(rig.server.getRequests()).toEqual([]);
    rig.queue(error(401, 'Bad key'));
    expect(await rig.turn()).toMatchObject({ kind: 'SIGN_IN', nextAction: 'Check the key in KEY.' });
  });

  it('goes on with a conversation that another provider began', async () => {
    rig.provider = provider === 'anthropic' ? 'openai' : 'anthropic';
    rig
      .queue(calls('read_file', { path: 'a' }))
      .queue(error(529, 'Overloaded'))
      .queue('Done.');
    await rig.turn();
    rig.provider = provider;
    expect(await rig.turn()).toEqual(replied('Done.'));
    expect(sent(2)).toContain('the content');
  });
});

describe('the loop', () => {
  beforeEach(() => start('openai-compatible', { maxSteps: 12, contextTokens: 4000, structuredOutput: true }));

  it('suspends on a waiting call, and makes that call again from its saved state', async () => {
    rig
      .queue({ toolCalls: ['a', 'b'].flatMap((path) => calls('read_file', { path }).toolCalls) })
      .queue('Done.');
    rig.tool = ({ path }) => (path === 'a' ? { outcome: 'succeeded', output: 'A' } : { outcome: 'waiting' });
    expect(await rig.turn()).toEqual({ outcome: 'waiting' });
    rig.tool = () => ({ outcome: 'succeeded', output: 'B' });
    rig.steering.push('Mind the tests.');
    expect(await rig.turn()).toEqual(replied('Done.'));
    expect(rig.toolCalls.map(({ input }) => input.path)).toEqual(['a', 'b', 'b']);
    expect(rig.toolCalls[2].id).toBe(rig.toolCalls[1].id);
    expect(rig.requests[1].messages.slice(-3).map(({ content }) => content)).toEqual([
      'A',
      'B',
      'Mind the tests.',
    ]);
  });

  it('stops a model that repeats a failing call, but not one that tries something new in between', async () => {
    rig.tool = ({ path }) => ({ outcome: path === 'gone' ? 'failed' : 'succeeded', output: path });
    for (const path of 'gone a gone b gone b gone gone gone never'.split(' '))
      rig.queue(calls('read_file', { path }));
    expect(await rig.turn()).toMatchObject({ kind: 'STUCK', message: expect.stringContaining('4 times') });
    expect(rig.toolCalls).toHaveLength(9);
  });

  it('bounds its steps and its context, and keeps the prompt and the newest output', async () => {
    rig.tool = ({ path }) => ({ outcome: 'succeeded', output: `${'word '.repeat(1000)}end of ${path}` });
    for (let step = 0; step < 13; step++) rig.queue(calls('read_file', { path: `file${step}` }));
    expect(await rig.turn()).toMatchObject({ kind: 'STUCK', message: expect.stringContaining('12 calls') });
    expect(sent(-1).length).toBeLessThan(16_000);
    expect(sent(-1)).toContain('Read it.');
    expect(sent(-1)).toContain('end of file10');
  });

  it('shortens the conversation when the server finds it too long', async () => {
    rig.tool = () => ({ outcome: 'succeeded', output: 'word '.repeat(2000) });
    rig.queue(calls('read_file', {})).queue(error(400, 'Over the maximum context length')).queue('Done.');
    expect(await rig.turn()).toEqual(replied('Done.'));
    expect(sent(2).length).toBeLessThan(sent(1).length / 2);
  });

  it('tells the model of a call that cannot be made', async () => {
    rig.queue({ toolCalls: [{ name: 'read_file', arguments: '{"path": "a' }] });
    rig.queue(calls('constructor', {})).queue('Sorry.');
    expect(await rig.turn()).toEqual(replied('Sorry.'));
    expect(rig.toolCalls).toEqual([]);
    expect(rig.requests[2].messages.filter(({ role }) => role === 'tool')).toHaveLength(2);
  });

  it('asks for structured output, and does without it and without usage where they are refused', async () => {
    rig.queue(error(400, 'Unknown field')).queue('Here: {"steps": []}');
    expect(await rig.turn({ replySchema: { type: 'object' } })).toEqual(replied('Here: {"steps": []}'));
    expect(rig.requests[0]).toMatchObject({ response_format: { type: 'json_schema' }, stream_options: {} });
    expect(rig.requests[1].response_format ?? rig.requests[1].stream_options).toBeUndefined();
    expect(sent(1)).toContain('JSON Schema');
    expect(rig.spent).toEqual([
      { inputTokens: expect.any(Number), outputTokens: expect.any(Number), costUsd: null },
    ]);
    expect(rig.spent[0].inputTokens).toBeGreaterThan(20);
  });

  it('sends no secret, and saves no added context', async () => {
    rig.tool = () => ({ outcome: 'succeeded', output: KEY });
    rig.queue(calls('read_file', {})).queue('Done.');
    await rig.turn({ prompt: `Use ${KEY}`, instructions: KEY, context: 'Tabs are preferred.' });
    expect(sent(1)).not.toContain(KEY);
    expect(sent(1)).toContain('Tabs are preferred.');
    expect(JSON.stringify([rig.state, rig.events])).not.toContain('Tabs are preferred.');
  });

  it('calls no model while paused, and remembers the turn before', async () => {
    rig.queue('One.').queue('Two.').mayGoOn = false;
    expect(await rig.turn()).toEqual({ outcome: 'waiting' });
    expect(rig.requests).toEqual([]);
    rig.mayGoOn = true;
    await rig.turn();
    expect(await rig.turn({ turnId: 'second', prompt: 'Again.' })).toEqual(replied('Two.'));
    expect(rig.requests[1].messages.map(({ content }) => content)).toEqual([
      'Be brief.',
      'Read it.',
      'One.',
      'Again.',
    ]);
  });

  it('is cancelled in mid-stream', async () => {
    const cancellation = new AbortController();
    rig.queue('A reply in many pieces.', { chunkSize: 1, latency: 10 });
    jest.spyOn(rig.events, 'push').mockImplementation(() => {
      cancellation.abort();
      return 0;
    });
    expect(await rig.turn({ signal: cancellation.signal })).toEqual({ outcome: 'cancelled' });
  });

  it('gives up on an outage that does not end, and at once when the credit is gone', async () => {
    for (let attempt = 0; attempt < 9; attempt++) rig.queue(error(503, 'Down'));
    for (let attempt = 0; attempt < 8; attempt++) expect((await rig.turn()).outcome).toBe('waiting');
    expect(await rig.turn()).toMatchObject({ outcome: 'failed', kind: 'UNAVAILABLE' });
    rig.queue({ status: 429, error: { message: 'No more', code: 'insufficient_quota' } });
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
