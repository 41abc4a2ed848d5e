import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parseSettings } from '@countersign/core';
import { Model, type ModelReply } from './model';

async function replyTo(contentType: string, body: string): Promise<ModelReply> {
  const server = createServer((_, response) => response.setHeader('content-type', contentType).end(body));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const models = { local: { provider: 'openai-compatible', baseUrl, model: 'small' } };
  return new Model('local', parseSettings(JSON.stringify({ models })).models.local, {})
    .call({
      instructions: '',
      messages: [{ role: 'user', content: 'Hello' }],
      tools: [{ name: 'search', description: 'Finds.', inputSchema: { type: 'object' } }],
      replySchema: null,
      signal: new AbortController().signal,
      emit: () => undefined,
    })
    .finally(() => server.close());
}

const whole = (value: object): Promise<ModelReply> =>
  replyTo('application/json', JSON.stringify(value, null, 2));
const streamed = (choice: object, ending: string): Promise<ModelReply> =>
  replyTo('text/event-stream', `data: ${JSON.stringify({ choices: [choice] })}\n\n${ending}`);

it('takes a reply in one piece, with its tool calls and usage', async () => {
  const call = { id: 'a', type: 'function', function: { name: 'search', arguments: '{"pattern":"x"}' } };
  const reply = await whole({
    choices: [{ message: { role: 'assistant', content: 'Grüße', tool_calls: [call] } }],
    usage: { prompt_tokens: 7, completion_tokens: 2 },
  });
  expect(reply).toMatchObject({
    text: 'Grüße',
    toolCalls: [{ name: 'search', input: { pattern: 'x' } }],
    usage: { inputTokens: 7, outputTokens: 2 },
  });
});

it('quotes an error that came with status 200', async () => {
  await expect(whole({ error: { message: 'No model is loaded' } })).rejects.toThrow('No model is loaded');
});

it('takes [DONE] for the end of a stream, and keeps the reason of one that gives it', async () => {
  const delta = { content: 'Hi' };
  expect(await streamed({ delta }, 'data: [DONE]\n\n')).toMatchObject({ text: 'Hi', ending: 'whole' });
  expect(await streamed({ delta, finish_reason: 'length' }, 'data: [DONE]\n\n')).toMatchObject({
    ending: 'cut',
  });
  await expect(streamed({ delta }, '')).rejects.toThrow('broke off');
});
