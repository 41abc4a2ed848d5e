import type { ModelSettings } from '@countersign/core';
import type { LanguageModelUsage } from 'ai';
import type { Usage } from '../transcript';

const BYTES_PER_TOKEN = 4;

export function estimateTokens(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}

/** A server that counts nothing gets an estimate, so that a budget still stops it. */
export function usageOf(
  reported: LanguageModelUsage,
  exchange: { sent: unknown; received: unknown },
  price: ModelSettings['price'],
): Usage {
  const counted = (reported.totalTokens ?? 0) > 0;
  const inputTokens = counted ? (reported.inputTokens ?? 0) : estimateTokens(exchange.sent);
  const outputTokens = counted ? (reported.outputTokens ?? 0) : estimateTokens(exchange.received);
  if (!price) return { inputTokens, outputTokens, costUsd: null };
  const cached = reported.inputTokenDetails.cacheReadTokens ?? 0;
  const input = (inputTokens - cached) * price.input + cached * (price.cachedInput ?? price.input);
  return { inputTokens, outputTokens, costUsd: (input + outputTokens * price.output) / 1e6 };
}
