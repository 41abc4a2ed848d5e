import type { ModelMessage } from 'ai';
import { z } from 'zod';
import type { TurnRequest } from '../agent';

const pendingCallSchema = z.object({
  /** Our own id, under which the host makes the call at most once. */
  id: z.string(),
  providerId: z.string(),
  name: z.string(),
  input: z.unknown(),
  problem: z.string().nullable(),
});

const stateSchema = z.object({
  turnId: z.string(),
  messages: z.array(z.custom<ModelMessage>()),
  /** Calls that the model has asked for and that have no result yet. */
  pending: z.array(pendingCallSchema),
  reply: z.string().nullable(),
  steps: z.number(),
  /** Failed model calls since the last one that worked, by model. */
  faults: z.array(z.string()),
  /** Digests of the tool calls that failed since the last progress, and of the latest that worked. */
  failed: z.array(z.string()),
  succeeded: z.array(z.string()),
});

export type PendingCall = z.infer<typeof pendingCallSchema>;

/** All that the loop needs to go on in another process. */
export type LoopState = z.infer<typeof stateSchema>;

export function stateFor(turn: TurnRequest, redact: (text: string) => string): LoopState {
  const saved = stateSchema.safeParse(turn.state).data;
  if (saved?.turnId === turn.turnId) return saved;
  const earlier: ModelMessage[] = saved
    ? [...saved.messages, ...saved.pending.map((call) => resultMessage(call, false, 'It was interrupted.'))]
    : turn.history.flatMap(({ prompt, reply }) => [
        { role: 'user', content: redact(prompt) },
        { role: 'assistant', content: redact(reply) || '(no reply)' },
      ]);
  const messages: ModelMessage[] = [...earlier, { role: 'user', content: redact(turn.prompt) }];
  return {
    turnId: turn.turnId,
    messages,
    pending: [],
    reply: null,
    steps: 0,
    faults: [],
    failed: [],
    succeeded: [],
  };
}

export function resultMessage(
  { providerId, name }: PendingCall,
  succeeded: boolean,
  text: string,
): ModelMessage {
  const output = { type: succeeded ? 'text' : 'error-text', value: text || '(no output)' } as const;
  return { role: 'tool', content: [{ type: 'tool-result', toolCallId: providerId, toolName: name, output }] };
}
