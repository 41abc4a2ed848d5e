import { keyVariableOf, messageOf, type ModelSettings, truncate } from '@countersign/core';
import { z } from 'zod';
import { ModelFault, refusedTask, tooLong } from './model-fault';
import { addressOf } from './providers';

const LONGEST_WAIT_MS = 24 * 3_600_000;
export const OUT_OF_CREDIT =
  /insufficient_quota|credit balance|billing_(?:error|hard_limit|not_active)|specified API usage limits/i;
const BAD_KEY = /API_KEY_INVALID/;
export const TOO_LONG =
  /context[ _](?:length|window|size|limit)|(?:prompt|input) is too long|maximum (?:number of tokens|prompt length)|reduce the length|request[ _]too[ _]large/i;
export const AGAINST_POLICY =
  /content[ _](?:filter|policy|management)|invalid_prompt|usage polic|cyber_policy/i;
/** An error in mid-stream comes with status 200, and names its kind. */
const STATUS_OF_KIND = {
  401: /authentication_error/,
  429: /rate_limit_(?:error|exceeded)|RESOURCE_EXHAUSTED/,
};
const NOT_THERE = /ECONNREFUSED|ENOTFOUND|bad port/;
const TRY_LATER = 'Try again later, or give the role a fallback with `prefer`.';

/** What the SDK's errors may carry, for a refused request and for an error in mid-stream alike. */
const responseSchema = z.object({
  statusCode: z.number().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
  responseBody: z.string().optional(),
  code: z.unknown().optional(),
  type: z.unknown().optional(),
  message: z.string().optional(),
});

export function diagnose(error: unknown, settings: ModelSettings): ModelFault {
  if (error instanceof ModelFault) return error;
  const response = responseSchema.safeParse(error).data ?? {};
  const { statusCode, responseHeaders = {}, responseBody = '' } = response;
  const said = truncate(response.message ?? messageOf(error), 500).replace(/\.?$/, '.');
  const evidence = `${said} ${responseBody} ${String(response.code)} ${String(response.type)}`;
  const named = Object.entries(STATUS_OF_KIND).find(([, kind]) => kind.test(evidence))?.[0];
  const status = statusCode && statusCode >= 300 ? statusCode : Number(named ?? 200);
  const answered = `answered ${status}: ${said}`;
  const retryAfterMs = askedWait(responseHeaders, responseBody);

  if (status === 401 || status === 403 || BAD_KEY.test(evidence)) {
    const variable = keyVariableOf(settings);
    const nextAction = variable ? `Check the key in ${variable}.` : "Name its key's variable in apiKeyEnv.";
    return new ModelFault(answered, { kind: 'SIGN_IN', nextAction });
  }
  if (status === 402 || OUT_OF_CREDIT.test(evidence)) {
    const nextAction = 'Add credit with its provider, or choose another model.';
    return new ModelFault(answered, { kind: 'RATE_LIMITED', nextAction });
  }
  // A request over the limit for one minute gets a 429 too, and no wait helps it.
  if (status === 413 || (status < 500 && TOO_LONG.test(evidence))) return tooLong(answered);
  if (status === 429)
    return new ModelFault(answered, {
      kind: 'RATE_LIMITED',
      nextAction: TRY_LATER,
      retries: 20,
      retryAfterMs,
    });
  if (status < 500 && AGAINST_POLICY.test(evidence)) return refusedTask(said);
  if (status >= 300 && status < 500 && status !== 408 && status !== 409) {
    const nextAction = 'Check its model and baseUrl in config.yml.';
    return new ModelFault(answered, {
      kind: 'UNAVAILABLE',
      nextAction,
      ...(status !== 404 && { refused: 'form' }),
    });
  }
  if (NOT_THERE.test(evidence)) {
    const nextAction = 'Start its server, or correct its baseUrl in config.yml.';
    const message = `cannot be reached at ${addressOf(settings)}: ${said}`;
    return new ModelFault(message, { kind: 'UNAVAILABLE', nextAction, retries: 2 });
  }
  const message = status >= 300 ? answered : `broke off its reply: ${said}`;
  return new ModelFault(message, { kind: 'UNAVAILABLE', nextAction: TRY_LATER, retries: 8, retryAfterMs });
}

/** Each provider has its own way to say when to come back, and a subscription has another. */
function askedWait(headers: Record<string, string>, body: string): number | undefined {
  const now = Date.now();
  const retryAfter = headers['retry-after'] ?? '';
  const waits = [
    parseFloat(headers['retry-after-ms'] ?? ''),
    /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now,
    Number(/"(?:retryDelay|resets_in_seconds)":\s*"?([\d.]+)/.exec(body)?.[1]) * 1000,
    Number(headers['anthropic-ratelimit-unified-reset'] ?? /"resets_at":\s*(\d+)/.exec(body)?.[1]) * 1000 -
      now,
  ];
  const wait = waits.find((ms) => ms > 0);
  return wait && Math.min(wait, LONGEST_WAIT_MS);
}
