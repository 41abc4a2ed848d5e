import { CountersignError, type Settings } from '@countersign/core';
import { agentThroughProxy } from '@countersign/workspace';
import type { Bot } from 'grammy';

/** Longer than a poll waits, and short enough that a dead connection does not hold the outbox for long. */
const TIMEOUT_SECONDS = 45;

export async function createBot({ telegram }: Settings): Promise<Bot> {
  const token = telegram && process.env[telegram.tokenEnv]?.trim();
  if (!telegram || !token) {
    const message = `${telegram?.tokenEnv ?? 'TELEGRAM_BOT_TOKEN'} is not set. Start the server with the bot's token in that variable.`;
    throw new CountersignError('UNAVAILABLE', message);
  }
  const { Bot } = await import('grammy');
  const apiRoot = telegram.apiRoot?.replace(/\/+$/, '');
  // grammY's own agent would pass by the machine's proxy.
  const baseFetchConfig = { agent: agentThroughProxy(apiRoot ?? 'https://api.telegram.org') };
  return new Bot(token, {
    client: { timeoutSeconds: TIMEOUT_SECONDS, baseFetchConfig, ...(apiRoot && { apiRoot }) },
  });
}

/** The Bot API's own verdict, when the error carries one. */
export async function apiFault(
  error: unknown,
): Promise<{ code: number; retryAfterMs: number | undefined } | null> {
  const { GrammyError } = await import('grammy');
  if (!(error instanceof GrammyError)) return null;
  const seconds = error.parameters.retry_after;
  return { code: error.error_code, retryAfterMs: seconds && seconds * 1000 };
}
