import { truncate } from '@countersign/core';
import type { FinishReason } from 'ai';
import { z } from 'zod';
import { ModelFault, refusedTask, tooLong } from './model-fault';

/** `cut`: it reached its limit of output, or paused, and can go on from there. */
export type Ending = 'whole' | 'cut' | ModelFault;

type Meaning = 'whole' | 'cut' | 'full' | 'refused' | 'broken';

const BY_UNIFIED_REASON: Record<FinishReason, Meaning> = {
  stop: 'whole',
  'tool-calls': 'whole',
  length: 'cut',
  'content-filter': 'refused',
  error: 'broken',
  interrupted: 'broken',
  // A reason that no one has named is never taken for the end of a reply.
  other: 'broken',
};

/** The providers' own reasons, where the SDK's summary of them would mislead. */
const BY_OWN_REASON = new Map<string, Meaning>([
  ['pause_turn', 'cut'],
  ['max_tokens', 'cut'],
  ['max_output_tokens', 'cut'],
  ['model_context_window_exceeded', 'full'],
  ['model_length', 'full'],
  ...['eos', 'eos_token', 'end_turn', 'stop', 'stop_sequence', 'function_call', 'tool_calls', 'tool_use'].map(
    (reason) => [reason, 'whole'] as const,
  ),
  ...['language', 'image_prohibited_content', 'image_recitation', 'sensitive'].map(
    (reason) => [reason, 'refused'] as const,
  ),
]);

const detailsSchema = z.object({
  anthropic: z.object({ stopDetails: z.object({ explanation: z.string() }) }),
});

interface Step {
  finishReason: FinishReason;
  rawFinishReason: string | undefined;
  text: string;
  providerMetadata: unknown;
}

export function endingOf({ finishReason, rawFinishReason, text, providerMetadata }: Step): Ending {
  // A refusal may come with the reason "stop".
  const own = finishReason === 'content-filter' ? undefined : rawFinishReason?.toLowerCase();
  const meaning = BY_OWN_REASON.get(own ?? '') ?? BY_UNIFIED_REASON[finishReason];
  if (meaning === 'whole' || meaning === 'cut') return meaning;
  const reason = rawFinishReason ? `It ended with "${rawFinishReason}".` : '';
  if (meaning === 'full') return tooLong(`ran out of context. ${reason}`);
  if (meaning === 'refused') {
    const said = detailsSchema.safeParse(providerMetadata).data?.anthropic.stopDetails.explanation ?? text;
    return refusedTask(`${truncate(said, 500)} ${reason}`.trim() || 'It gave no reason.');
  }
  return new ModelFault(`broke off its reply: ${reason || 'The stream ended early.'}`, {
    kind: 'UNAVAILABLE',
    nextAction: 'Try again later, or give the role a fallback with `prefer`.',
    retries: 8,
  });
}
