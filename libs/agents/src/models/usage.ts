import { type ModelSettings, plural } from '@countersign/core';
import type { LanguageModelUsage, ModelMessage } from 'ai';
import type { Usage } from '../transcript';
import { partsOf, wordsOf } from './messages';
import { ModelFault } from './model-fault';

const BYTES_PER_TOKEN = 4;
/** Providers scale an image down to about this. Its bytes say nothing of it. */
const FILE_STAND_IN = ' '.repeat(1600 * BYTES_PER_TOKEN);
const CACHE_WRITE_SURCHARGE = 1.25;

const USUAL_CONTEXTS = [2048, 4000, 4096, 8000, 8192, 16_000, 16_384, 32_000, 32_768];
const OLLAMA_PORT = '11434';

interface Sent {
  instructions: string;
  messages: ModelMessage[];
  tools: unknown;
}

export function estimateTokens(value: unknown): number {
  const json = JSON.stringify(value, (key, item: unknown) => {
    // Signatures and encrypted reasoning are long, and are not read as text.
    if (key === 'providerOptions') return undefined;
    return item instanceof Object && 'mediaType' in item && 'data' in item ? FILE_STAND_IN : item;
  });
  return Math.ceil(Buffer.byteLength(json) / BYTES_PER_TOKEN);
}

/** A server that counts nothing gets an estimate, so that a budget still stops it. */
export function usageOf(
  reported: LanguageModelUsage,
  exchange: { sent: Sent; received: unknown },
  price: ModelSettings['price'],
): Usage {
  const counted = (reported.totalTokens ?? 0) > 0;
  const inputTokens = counted ? (reported.inputTokens ?? 0) : estimateTokens(exchange.sent);
  const outputTokens = counted ? (reported.outputTokens ?? 0) : estimateTokens(exchange.received);
  const { cacheReadTokens = 0, cacheWriteTokens = 0 } = reported.inputTokenDetails;
  const tokens = { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens };
  if (!price) return { ...tokens, costUsd: null };
  const { input, output, cachedInput = input, cacheWrite = input * CACHE_WRITE_SURCHARGE } = price;
  const fresh = inputTokens - cacheReadTokens - cacheWriteTokens;
  const sending = fresh * input + cacheReadTokens * cachedInput + cacheWriteTokens * cacheWrite;
  return { ...tokens, costUsd: (sending + outputTokens * output) / 1e6 };
}

/**
 * Ollama and its kin drop what does not fit their context, and answer as if nothing had happened. Their count
 * gives it away: it stops at a usual size of context, or is far below what any tokenizer makes of the text.
 */
export function truncation(
  read: number,
  sent: Sent,
  { provider, baseUrl = '' }: ModelSettings,
): ModelFault | null {
  if (provider !== 'openai-compatible' && URL.parse(baseUrl)?.port !== OLLAMA_PORT) return null;
  const words = [sent.instructions, ...sent.messages.flatMap(partsOf).map(wordsOf)].join('');
  const leastTokens = words.replace(/(.)\1+/gs, '$1').length / (2 * BYTES_PER_TOKEN);
  const estimate = estimateTokens(sent);
  const stopsAtLimit = USUAL_CONTEXTS.some((size) => Math.abs(size - read) <= 8) && estimate > read * 1.25;
  if (!stopsAtLimit && !(read > 1500 && read < leastTokens)) return null;
  const message = `read only ${plural(read, 'token')} of about ${estimate.toLocaleString('en-US')}: its server cut the prompt to fit its context.`;
  const nextAction =
    'Start its server with more context (for Ollama, OLLAMA_CONTEXT_LENGTH=64000), and set its contextTokens in config.yml to no more than that.';
  return new ModelFault(message, { kind: 'UNAVAILABLE', nextAction });
}
