import { asParts, nextId, TOOL_NAME, type Wire } from './wire';

const REASONS = { length: 'max_output_tokens', refusal: 'content_filter' };

/** The Responses API. */
export const openai: Wire = {
  path: /\/responses$/,
  key: (headers) => headers.authorization,
  read: (body) => ({
    model: body.model,
    parts: asParts([body.instructions, ...body.input]),
    tools: (body.tools ?? []).map(({ name, type }) => name ?? type),
  }),

  *faults({ body, tools }) {
    if (!tools.every((name) => TOOL_NAME.test(name)))
      yield "Invalid 'tools.name': string does not match pattern.";
    if (body.max_output_tokens < 16) yield "Invalid 'max_output_tokens': integer below minimum value.";
    const ids = (wanted) => body.input.flatMap(({ type, call_id }) => (type === wanted ? call_id : []));
    const [calls, outputs] = [ids('function_call'), ids('function_call_output')];
    for (const id of calls) if (!outputs.includes(id)) yield `No tool output found for function call ${id}.`;
    for (const id of outputs)
      if (!calls.includes(id)) yield `No tool call found for function call output with call_id ${id}.`;
    for (const [index, { type, id, encrypted_content }] of body.input.entries()) {
      const isReference = type === 'item_reference' || (type === 'reasoning' && !encrypted_content);
      if (isReference && body.store === false)
        yield `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false.`;
      const next = body.input[index + 1];
      if (type === 'reasoning' && (!next || next.role === 'user'))
        yield `Item '${id}' of type 'reasoning' was provided without its required following item.`;
    }
  },

  tooLong: () => ({
    message: 'Your input exceeds the context window of this model. Please adjust your input and try again.',
    code: 'context_length_exceeded',
  }),
  error: ({ status, message, code = null }) => ({
    error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code },
  }),

  events({ text, calls = [], ending }, tokens, { model }) {
    const response = { id: nextId('resp'), object: 'response', created_at: 1, model };
    const output = [
      { type: 'reasoning', id: nextId('rs'), summary: [], encrypted_content: nextId('sealed') },
      ...(text
        ? [
            {
              type: 'message',
              id: nextId('msg'),
              role: 'assistant',
              content: [{ type: 'output_text', text, annotations: [] }],
            },
          ]
        : []),
      ...calls.map(({ name, input }) => ({
        type: 'function_call',
        id: nextId('fc'),
        call_id: nextId('call'),
        name,
        arguments: JSON.stringify(input),
        status: 'completed',
      })),
    ];
    const content = output.flatMap((item, output_index) => [
      {
        type: 'response.output_item.added',
        output_index,
        item: item.type === 'message' ? { ...item, content: [] } : item,
      },
      ...(item.type === 'message'
        ? [
            {
              type: 'response.output_text.delta',
              item_id: item.id,
              output_index,
              content_index: 0,
              delta: text,
            },
          ]
        : []),
      { type: 'response.output_item.done', output_index, item },
    ]);
    const usage = {
      input_tokens: tokens.input,
      input_tokens_details: { cached_tokens: tokens.cacheRead },
      output_tokens: tokens.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: tokens.input + tokens.output,
    };
    const status = ending ? 'incomplete' : 'completed';
    const incomplete_details = ending ? { reason: REASONS[ending] ?? ending } : null;
    return {
      content: [{ type: 'response.created', response }, ...content.slice(0, -1)],
      end: [
        content.at(-1),
        { type: `response.${status}`, response: { ...response, status, incomplete_details, output, usage } },
      ],
    };
  },
};
