import type { ModelMessage } from 'ai';
import { z } from 'zod';
import type { TurnRequest } from '../agent';
import { replyFormat } from '../reply-format';

/** A message as it is saved. A `user` message is a person's, unless it is `ours`. */
export type Entry = ModelMessage & {
  /** It is this turn's prompt, and is sent with the turn's enclosures. */
  turnId?: string;
  ours?: true;
};

const pendingCallSchema = z.object({
  /** Our own id, under which the host makes the call at most once. */
  id: z.string(),
  providerId: z.string(),
  name: z.string(),
  input: z.unknown(),
  problem: z.string().nullable(),
});

/** What is true of a conversation from turn to turn. */
const lastingSchema = z.object({
  /** The last exchange: with which model, of how many messages, their digest, and the tokens that it counted. */
  last: z
    .object({ model: z.string(), length: z.number(), digest: z.string(), tokens: z.number() })
    .nullable()
    .default(null),
  /** What a person answered, and the calls that have not worked since they failed. No summary may lose these. */
  answers: z.array(z.string()).default([]),
  openFailures: z.array(z.object({ digest: z.string(), text: z.string() })).default([]),
  warned: z.array(z.string()).default([]),
});

const stateSchema = lastingSchema.extend({
  turnId: z.string(),
  messages: z.array(z.custom<Entry>()),
  /** Calls that the model has asked for and that have no result yet. */
  pending: z.array(pendingCallSchema).default([]),
  /** From the calls of this step. They follow its last result. */
  pictures: z.array(z.object({ mediaType: z.string(), data: z.string() })).default([]),
  reply: z.string().nullable().default(null),
  /** The text of each reply in a row that was cut off or empty. */
  unfinished: z.array(z.string()).default([]),
  steps: z.number().default(0),
  /** Failed model calls since the last one that worked, by model. */
  faults: z.array(z.string()).default([]),
  /** Digests of the tool calls that failed since the last progress, and of the latest that worked. */
  failed: z.array(z.string()).default([]),
  succeeded: z.array(z.string()).default([]),
});

export type PendingCall = z.infer<typeof pendingCallSchema>;

/** All that the loop needs to go on in another process. */
export type LoopState = z.infer<typeof stateSchema>;

export function stateFor(turn: TurnRequest, redact: (text: string) => string): LoopState {
  const { turnId, history, prompt, replySchema } = turn;
  const saved = stateSchema.safeParse(turn.state).data;
  if (saved?.turnId === turnId) return saved;
  const earlier: Entry[] = saved
    ? [...saved.messages, ...saved.pending.map((call) => resultMessage(call, false, 'It was interrupted.'))]
    : history.flatMap((one) => [
        { role: 'user', content: redact(one.prompt), turnId: one.turnId },
        { role: 'assistant', content: redact(one.reply) || '(no reply)' },
      ]);
  const content = redact([prompt, replyFormat(replySchema)].filter(Boolean).join('\n\n'));
  const messages = [...earlier, { role: 'user', content, turnId }];
  return stateSchema.parse({ ...lastingSchema.parse(saved ?? {}), turnId, messages });
}

export function resultMessage({ providerId, name }: PendingCall, succeeded: boolean, text: string): Entry {
  const output = { type: succeeded ? 'text' : 'error-text', value: text || '(no output)' } as const;
  return { role: 'tool', content: [{ type: 'tool-result', toolCallId: providerId, toolName: name, output }] };
}

export function ourMessage(content: Extract<Entry, { role: 'user' }>['content']): Entry {
  return { role: 'user', content, ours: true };
}
