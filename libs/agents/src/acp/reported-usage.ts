import type { PromptResponse, SessionUpdate } from '@agentclientprotocol/sdk/unstable';
import { z } from 'zod';
import type { Spending } from '../transcript';

const count = z.number().int().nonnegative();

/** Qwen Code reports each model call beside a message. */
const callSchema = z.object({
  usage: z.object({ inputTokens: count, outputTokens: count, cachedReadTokens: count.catch(0) }),
});

/** Gemini CLI reports each model that served a prompt beside its response. */
const tokensSchema = z.object({ input_tokens: count, output_tokens: count });
const quotaSchema = z.object({
  quota: z.object({
    token_count: tokensSchema,
    model_usage: z.array(z.object({ model: z.string(), token_count: tokensSchema })).catch([]),
  }),
});

export function usageOfCall({ _meta }: SessionUpdate): Spending | null {
  const usage = callSchema.safeParse(_meta).data?.usage;
  if (!usage) return null;
  return {
    inputTokens: usage.inputTokens,
    outputTokens: usage.outputTokens,
    cacheReadTokens: usage.cachedReadTokens,
  };
}

/** Empty when the agent reports none. */
export function usageOfResponse({ usage, _meta }: PromptResponse): Spending[] {
  const quota = quotaSchema.safeParse(_meta).data?.quota;
  const byModel = quota?.model_usage ?? [];
  const spending = (tokens: z.infer<typeof tokensSchema>): Spending => ({
    inputTokens: tokens.input_tokens,
    outputTokens: tokens.output_tokens,
  });
  if (byModel.length > 1)
    return byModel.map(({ model, token_count }) => ({ model, ...spending(token_count) }));
  const served = byModel[0] && { model: byModel[0].model };
  if (!usage?.totalTokens)
    return quota?.token_count.input_tokens ? [{ ...served, ...spending(quota.token_count) }] : [];
  const { outputTokens, totalTokens } = usage;
  const [cacheReadTokens, cacheWriteTokens] = [usage.cachedReadTokens ?? 0, usage.cachedWriteTokens ?? 0];
  // Some agents count cached tokens among the input, and some beside it. Their total tells which.
  const beside = usage.inputTokens + outputTokens < totalTokens ? cacheReadTokens + cacheWriteTokens : 0;
  return [
    { ...served, inputTokens: usage.inputTokens + beside, outputTokens, cacheReadTokens, cacheWriteTokens },
  ];
}
