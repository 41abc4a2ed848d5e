// An ACP agent for tests. It does the steps in a prompt, each written as [verb argument].
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import process from 'node:process';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk/unstable';

const {
  FAKE_RECORD: record,
  FAKE_LOADS: loads,
  FAKE_BANNER: banner,
  FAKE_SIGNED_OUT: signedOut,
  // The steps for a prompt that has none, such as one that asks it to go on.
  FAKE_OTHERWISE: otherwise = '[say Went on]',
} = process.env;
const note = (method, params) =>
  appendFileSync(record, `${JSON.stringify({ method, params, pid: process.pid })}\n`);
const OPTIONS = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
  kind,
  name: kind,
  optionId: kind,
}));
let cancel = () => {};
let calls = 0;
let reportsFailures = false;

const select = (id, category, values) => ({
  ...{ id, category, name: id, type: 'select', currentValue: values[0] },
  options: values.map((value) => ({ value, name: `The ${value} one` })),
});
/** Only the large model can think hard. */
const configOptions = (model) => [
  select('model', 'model', ['small', 'large']),
  select('effort', 'thought_level', model === 'large' ? ['low', 'high'] : ['low']),
];

function stepsFor(client, sessionId) {
  const send = (update) => client.notify('session/update', { sessionId, update });
  const say = (text, sessionUpdate = 'agent_message_chunk') =>
    send({ sessionUpdate, content: { type: 'text', text } });

  async function act(call, effect) {
    const toolCallId = `${process.pid}-${calls++}`;
    await send({ sessionUpdate: 'tool_call', toolCallId, ...call });
    const request = { sessionId, toolCall: { toolCallId }, options: OPTIONS };
    const { outcome } = await client.request('session/request_permission', request);
    note('answer', outcome.optionId);
    const allowed = outcome.optionId === 'allow_once';
    if (allowed) effect();
    await send({ sessionUpdate: 'tool_call_update', toolCallId, status: allowed ? 'completed' : 'failed' });
  }

  return {
    say,
    think: (text) => say(text, 'agent_thought_chunk'),
    plan: (content) =>
      send({ sessionUpdate: 'plan', entries: [{ content, status: 'pending', priority: 'low' }] }),
    cost: (amount) =>
      send({
        sessionUpdate: 'usage_update',
        used: 9,
        size: 99,
        cost: { amount: Number(amount), currency: 'USD' },
      }),
    async write(name) {
      const content = [{ type: 'diff', path: path.resolve(name), newText: 'new\n' }];
      if (!existsSync(name))
        await act({ title: `Write ${name}`, kind: 'edit', content }, () => writeFileSync(name, 'new\n'));
    },
    run: (command) => act({ title: 'Run it', kind: 'execute', rawInput: { command } }, () => {}),
    mcp: (name) => act({ title: name, name, kind: 'other' }, () => {}),
    daemon: () => note('daemon', spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).pid),
    wait: () => new Promise((resolve) => (cancel = () => resolve({ stopReason: 'cancelled' }))),
    hang: () => new Promise(() => {}),
    stop: (stopReason) => ({ stopReason, usage: { totalTokens: 30, inputTokens: 20, outputTokens: 10 } }),
    fail: (message) => Promise.reject(new acp.RequestError(-32603, message)),
    kind: (errorKind) => Promise.reject(new acp.RequestError(-32603, 'Internal error', { errorKind })),
    // As codex-acp does: to a client that has not asked for failures, one is a reply.
    async report(argument) {
      const [category, title] = argument.split('|');
      if (!reportsFailures) return say(title);
      const sessionFailure = { id: '1', revision: 1, severity: 'error', category, title, actions: [] };
      return { stopReason: 'end_turn', _meta: { jetbrains: { air: { version: 1, sessionFailure } } } };
    },
    retry: (cause) =>
      send({
        sessionUpdate: 'agent_thought_chunk',
        content: { type: 'text', text: `[Retry 1/2] ${cause}` },
        _meta: { retry: true },
      }),
    crash: (message) => new Promise(() => process.stderr.write(message, () => process.exit(3))),
  };
}

if (banner) process.stdout.write(banner);
acp
  .agent({ name: 'fake' })
  .onRequest('initialize', ({ params }) => {
    reportsFailures =
      params.clientCapabilities?._meta?.jetbrains?.air?.capabilities.includes('sessionFailure');
    return {
      protocolVersion: acp.PROTOCOL_VERSION,
      agentCapabilities: {
        loadSession: Boolean(loads),
        mcpCapabilities: { http: true },
        promptCapabilities: { image: true },
      },
    };
  })
  .onRequest('session/set_config_option', ({ params }) => {
    note('option', `${params.configId} ${params.value}`);
    return { configOptions: configOptions(params.value) };
  })
  .onRequest('session/new', ({ params }) => {
    if (signedOut) throw acp.RequestError.authRequired();
    note('new', params);
    return { sessionId: `session-${process.pid}`, configOptions: configOptions('small') };
  })
  .onRequest('session/load', async ({ params, client }) => {
    if (loads === 'badly') throw acp.RequestError.sessionNotFound(params.sessionId);
    note('load', params);
    await stepsFor(client, params.sessionId).say('Replayed');
    return {};
  })
  .onRequest('session/set_mode', ({ params }) => note('mode', params.modeId))
  .onNotification('session/cancel', () => {
    note('cancel');
    cancel();
  })
  .onRequest('session/prompt', async ({ params, client }) => {
    const [{ text }, ...images] = params.prompt;
    for (const image of images) note('image', image);
    note('prompt', text);
    const steps = stepsFor(client, params.sessionId);
    const script = /\[[a-z]/.test(text) ? text : otherwise;
    for (const [, verb, argument] of script.matchAll(/\[([a-z]+) ?(.*?)\]/gs)) {
      const result = await steps[verb](argument);
      if (result?.stopReason) return result;
    }
    return { stopReason: 'end_turn' };
  })
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
