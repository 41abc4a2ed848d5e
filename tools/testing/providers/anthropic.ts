import { createHash } from 'node:crypto';
import { asParts, nextId, type Received, TOOL_NAME, type Wire } from './wire';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};
const REASONS = { length: 'max_tokens' };

const blocksOf = (message) =>
  typeof message?.content === 'string' ? [{ type: 'text', text: message.content }] : (message?.content ?? []);
const idsOf = (message, type, key) =>
  blocksOf(message).flatMap((block) => (block.type === type ? block[key] : []));

/** A thinking block is bound to the system prompt, the tools and the messages before it. */
function signature({ parts, body }: Received, messages: number): string {
  return createHash('sha256')
    .update([...asParts([body.tools]), ...parts.slice(0, messages + 1)].join())
    .digest('base64');
}

export const anthropic: Wire = {
  path: /\/messages(\?|$)/,
  key: (headers) => headers['x-api-key'],
  read: (body) => ({
    model: body.model,
    parts: asParts([body.system, ...body.messages]),
    tools: (body.tools ?? []).map(({ name }) => name),
  }),

  *faults(request) {
    const { body, headers, tools } = request;
    if (!headers['anthropic-version']) yield 'anthropic-version: header is required';
    if (!body.max_tokens) yield 'max_tokens: Field required';
    if (!tools.every((name) => TOOL_NAME.test(name))) yield 'tools.name: String should match pattern';
    if (new Set(tools).size < tools.length) yield 'tools: Tool names must be unique.';
    if (body.messages.at(-1).role === 'assistant')
      yield 'This model does not support assistant message prefill.';
    const used = body.messages.flatMap((message) => idsOf(message, 'tool_use', 'id'));
    if (new Set(used).size < used.length) yield '`tool_use` ids must be unique';
    if (!used.every((id) => /^[\w-]+$/.test(id))) yield 'tool_use.id: String should match pattern';
    for (const [index, message] of body.messages.entries()) {
      const blocks = blocksOf(message);
      if (blocks.length === 0) yield `messages.${index}: all messages must have non-empty content`;
      if (blocks.some(({ type, text }) => type === 'text' && text.trim() === ''))
        yield 'text content blocks must contain non-whitespace text';
      const asked = idsOf(body.messages[index - 1], 'tool_use', 'id');
      const answered = blocks.slice(0, asked.length).map((block) => block.tool_use_id);
      if (asked.some((id) => !answered.includes(id)))
        yield `messages.${index}: \`tool_use\` ids were found without \`tool_result\` blocks immediately after`;
      if (idsOf(message, 'tool_result', 'tool_use_id').some((id) => !asked.includes(id)))
        yield `messages.${index}: unexpected \`tool_use_id\` found in \`tool_result\` blocks`;
      if (idsOf(message, 'thinking', 'signature').some((given) => given !== signature(request, index)))
        yield `messages.${index}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`;
    }
  },

  tooLong: (tokens, limit) => ({ message: `prompt is too long: ${tokens} tokens > ${limit} maximum` }),
  error: ({ status, message }) => ({
    type: 'error',
    error: { type: ERROR_TYPES[status] ?? 'api_error', message },
  }),

  events({ text, calls = [], ending }, tokens, request) {
    const usage = {
      input_tokens: tokens.input - tokens.cacheRead - tokens.cacheWrite,
      cache_read_input_tokens: tokens.cacheRead,
      cache_creation_input_tokens: tokens.cacheWrite,
      output_tokens: 1,
    };
    const message = {
      id: nextId('msg'),
      type: 'message',
      role: 'assistant',
      model: request.model,
      content: [],
      usage,
    };
    const blocks = [
      [
        { type: 'thinking', thinking: '' },
        { type: 'thinking_delta', thinking: 'Hm.' },
        { type: 'signature_delta', signature: signature(request, request.body.messages.length) },
      ],
      ...(text
        ? [
            [
              { type: 'text', text: '' },
              { type: 'text_delta', text },
            ],
          ]
        : []),
      ...calls.map(({ name, input }) => [
        { type: 'tool_use', id: nextId('toolu'), name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
      ]),
    ];
    const content = blocks.flatMap(([content_block, ...deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]);
    const stop_reason = REASONS[ending] ?? ending ?? (calls.length > 0 ? 'tool_use' : 'end_turn');
    return {
      content: [{ type: 'message_start', message }, ...content.slice(0, -1)],
      end: [
        content.at(-1),
        { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: tokens.output } },
        { type: 'message_stop' },
      ],
    };
  },
};
