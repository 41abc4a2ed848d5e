import { openai } from './openai';
import { asParts, nextId, TOOL_NAME, type Wire } from './wire';

const REASONS = { refusal: 'content_filter' };

/** Chat Completions. A model named groq refuses replayed reasoning, and one named deepseek insists on it. */
export const chat: Wire = {
  path: /\/chat\/completions$/,
  key: openai.key,
  read: (body) => ({
    model: body.model,
    parts: asParts(body.messages),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
  }),

  *faults({ body: { messages, tools: given }, tools, model }) {
    if (given?.length === 0) yield "Invalid 'tools': empty array.";
    if (!tools.every((name) => TOOL_NAME.test(name)))
      yield "Invalid 'tools.function.name': string does not match pattern.";
    let open = [];
    for (const [index, { role, content, tool_call_id, tool_calls = [], reasoning_content }] of [
      ...messages,
      {},
    ].entries()) {
      if (role === 'tool' && !open.includes(tool_call_id))
        yield "Invalid parameter: messages with role 'tool' must be a response to a preceding message with 'tool_calls'.";
      if (role === 'tool' && typeof content !== 'string')
        yield "Image URLs are only allowed for messages with role 'user'.";
      if (role !== 'tool' && open.length > 0)
        yield "An assistant message with 'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.";
      open = role === 'tool' ? open.filter((id) => id !== tool_call_id) : tool_calls.map(({ id }) => id);
      if (model === 'groq' && reasoning_content)
        yield `'messages.${index}' : property 'reasoning_content' is unsupported`;
      if (model === 'deepseek' && tool_calls.length > 0 && !reasoning_content)
        yield `Missing \`reasoning_content\` field in the assistant message at message index ${index}.`;
    }
  },

  tooLong: (tokens, limit) => ({
    message: `This model's maximum context length is ${limit} tokens. However, your messages resulted in ${tokens} tokens.`,
    code: 'context_length_exceeded',
  }),
  error: openai.error,

  events({ text, calls = [], ending }, tokens, { model }) {
    const id = nextId('chatcmpl');
    const chunk = (choices, more = {}) => ({
      id,
      object: 'chat.completion.chunk',
      created: 1,
      model,
      choices,
      ...more,
    });
    const deltas = [
      { role: 'assistant', reasoning_content: 'Hm.' },
      ...(text ? [{ content: text }] : []),
      ...calls.map(({ name, input }, index) => ({
        tool_calls: [
          {
            index,
            id: nextId('call'),
            type: 'function',
            function: { name, arguments: JSON.stringify(input) },
          },
        ],
      })),
    ];
    const usage = {
      prompt_tokens: tokens.input,
      prompt_tokens_details: { cached_tokens: tokens.cacheRead },
      completion_tokens: tokens.output,
      total_tokens: tokens.input + tokens.output,
    };
    const finish_reason = REASONS[ending] ?? ending ?? (calls.length > 0 ? 'tool_calls' : 'stop');
    return {
      content: deltas.map((delta) => chunk([{ index: 0, delta, finish_reason: null }])),
      end: [chunk([{ index: 0, delta: {}, finish_reason }]), chunk([], { usage }), '[DONE]'],
    };
  },
};
