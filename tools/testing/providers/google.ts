import { asParts, nextId, type Wire } from './wire';

const STATUSES = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  429: 'RESOURCE_EXHAUSTED',
  503: 'UNAVAILABLE',
};
const REASONS = { length: 'MAX_TOKENS', refusal: 'SAFETY' };

const partsWith = (content, key) => (content?.parts ?? []).filter((part) => key in part);

export const google: Wire = {
  path: /:streamGenerateContent/,
  key: (headers) => headers['x-goog-api-key'],
  read: (body, url) => ({
    model: /models\/([^:]+)/.exec(url)[1],
    parts: asParts([body.systemInstruction, ...body.contents]),
    tools: (body.tools ?? []).flatMap(({ functionDeclarations = [] }) =>
      functionDeclarations.map(({ name }) => name),
    ),
  }),

  *faults({ body: { contents }, tools }) {
    if (!tools.every((name) => /^[A-Za-z_][\w.:-]{0,63}$/.test(name))) yield 'Invalid function name.';
    for (const [index, content] of contents.entries()) {
      const before = contents[index - 1];
      const calls = partsWith(content, 'functionCall');
      if (content.parts.length === 0) yield 'contents.parts must not be empty.';
      if (calls.length > 0 && before?.role !== 'user')
        yield 'Please ensure that function call turn comes immediately after a user turn or after a function response turn.';
      if (calls.length > 0 && !calls[0].thoughtSignature)
        yield 'Function call is missing a thought_signature in functionCall parts.';
      if (partsWith(content, 'functionResponse').length !== partsWith(before, 'functionCall').length)
        yield 'Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.';
    }
  },

  tooLong: (tokens, limit) => ({
    message: `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${limit}).`,
  }),
  error: ({ status, message }) => ({
    error: { code: status, message, status: STATUSES[status] ?? 'INTERNAL' },
  }),

  events({ text, calls = [], ending }, tokens, { model }) {
    const parts = [
      ...(text ? [{ text }] : []),
      ...calls.map(({ name, input }, index) => ({
        functionCall: { name, args: input },
        ...(index === 0 && { thoughtSignature: nextId('signed') }),
      })),
    ];
    const usageMetadata = {
      promptTokenCount: tokens.input,
      cachedContentTokenCount: tokens.cacheRead,
      candidatesTokenCount: tokens.output,
      totalTokenCount: tokens.input + tokens.output,
    };
    const finishReason = REASONS[ending] ?? ending ?? 'STOP';
    return {
      content: parts.map((part) => ({
        candidates: [{ content: { role: 'model', parts: [part] } }],
        modelVersion: model,
      })),
      end: [
        {
          candidates: [{ content: { role: 'model', parts: [{ text: '' }] }, finishReason }],
          usageMetadata,
          modelVersion: model,
        },
      ],
    };
  },
};
