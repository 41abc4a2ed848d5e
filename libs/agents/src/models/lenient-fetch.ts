import { z } from 'zod';

const TAIL_LENGTH = 64;

const completionSchema = z.looseObject({
  choices: z.array(z.looseObject({ message: z.looseObject({}), finish_reason: z.string().nullish() })),
});

/** Gives the SDK the stream that it asked for, from a minimal Chat Completions server that sends less. */
export function lenientFetch(send: typeof fetch): typeof fetch {
  return async (...request) => asStream(await send(...request));
}

async function asStream(response: Response): Promise<Response> {
  if (!response.ok || !response.body) return response;
  if (!response.headers.get('content-type')?.includes('event-stream')) {
    return new Response(asEvents(await response.text()), response);
  }
  const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(withFinishReason());
  return new Response(text.pipeThrough(new TextEncoderStream()), response);
}

/** A reply in one piece becomes a stream of one event. */
function asEvents(body: string): string {
  const value = parseJson(body);
  if (value === undefined) return body;
  const completion = completionSchema.safeParse(value).data;
  // Most likely an error, which the SDK can quote.
  if (!completion) return eventOf(value);
  const choices = completion.choices.map(({ message, finish_reason }) => ({
    delta: message,
    finish_reason: finish_reason ?? 'stop',
  }));
  return eventOf({ ...completion, choices });
}

/** A stream that reaches [DONE] is whole, though it may give no reason. One that has neither broke off. */
function withFinishReason(): TransformStream<string, string> {
  let tail = '';
  let hasReason = false;
  return new TransformStream({
    transform(text, controller) {
      hasReason ||= /"finish_reason":\s*"/.test(tail + text);
      tail = (tail + text).slice(-TAIL_LENGTH);
      controller.enqueue(text);
    },
    flush(controller) {
      if (hasReason || !/^data: ?\[DONE\]\s*$/m.test(tail)) return;
      controller.enqueue(`\n\n${eventOf({ choices: [{ finish_reason: 'stop' }] })}`);
    },
  });
}

function eventOf(value: unknown): string {
  return `data: ${JSON.stringify(value)}\n\n`;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
