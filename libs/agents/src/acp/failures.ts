import type { PromptResponse } from '@agentclientprotocol/sdk/unstable';
import { AGENT_PRESETS, installCommand, messageOf, type PresetName, truncate } from '@countersign/core';
import { z } from 'zod';
import type { TurnFailureKind, TurnOutcome } from '../agent';
import { AGAINST_POLICY, OUT_OF_CREDIT, TOO_LONG } from '../models/diagnose';

export type Failure = Extract<TurnOutcome, { outcome: 'failed' }> & {
  /** What may yet save the turn: waiting out a limit or an outage, a fresh context, or a prompt to go on. */
  remedy?: 'limit' | 'outage' | 'shorten' | 'continue';
};

export interface AgentIdentity {
  name: string;
  preset: PresetName | null;
}

type Trouble = 'limit' | 'outage' | 'credit' | 'size' | 'cut' | 'signIn' | 'policy' | 'request' | 'unknown';

const AUTH_REQUIRED = -32000;
const LONGEST_CAUSE = 4000;
const SIGNED_OUT = /\b401\b|unauthori[sz]ed|authenticat|api[ _-]?key|(log|sign)(ged|ed)? ?in\b/i;

/** The `errorKind` of the Claude adapter's errors. */
const BY_KIND = new Map<unknown, Trouble>([
  ['rate_limit', 'limit'],
  ['overloaded', 'outage'],
  ['server_error', 'outage'],
  ['transport_lost', 'outage'],
  ['billing_error', 'credit'],
  ['account_on_hold', 'credit'],
  ['max_output_tokens', 'cut'],
  ['authentication_failed', 'signIn'],
  ['oauth_org_not_allowed', 'signIn'],
  ['verification_required', 'signIn'],
  ['cloud_credential_error', 'signIn'],
  ['invalid_request', 'request'],
  ['model_not_found', 'request'],
]);

/** These say more than a kind or a status does: each comes as a 400 or a 429. */
const BY_CAUSE: [RegExp, Trouble][] = [
  [OUT_OF_CREDIT, 'credit'],
  [TOO_LONG, 'size'],
  [AGAINST_POLICY, 'policy'],
  [/reason: max_output_tokens/, 'cut'],
];

/** Most agents pass on only the provider's words. */
const BY_WORDS: [RegExp, Trouble][] = [
  [/\b429\b|(rate|usage)[ _-]?limit|hit your .{0,20}limit|quota|too many requests/i, 'limit'],
  [SIGNED_OUT, 'signIn'],
  [/\b40[034]\b|invalid[ _](request|argument)|bad request/i, 'request'],
  [
    /\b5(0[0234]|29)\b|overloaded|unavailable|high demand|timed out|stream (disconnected|ended|closed)|(connection|socket|network) (error|lost|closed|reset)|fetch failed|cannot connect|terminated|ECONN/i,
    'outage',
  ],
];

const rpcErrorSchema = z.object({ code: z.number(), data: z.unknown().optional() });

const errorKindSchema = z.object({ errorKind: z.string() });

/** Without this capability, codex-acp sends its provider's error as if it were a reply. */
export const SESSION_FAILURES = { jetbrains: { air: { version: 1, capabilities: ['sessionFailure'] } } };

const reportSchema = z.object({
  category: z.string(),
  severity: z.string().default('error'),
  title: z.string(),
  details: z.string().nullish(),
  actions: z.array(z.string()).default([]),
});

const sessionFailureSchema = z.object({
  jetbrains: z.object({ air: z.object({ sessionFailure: reportSchema }) }),
});

const BY_CATEGORY = new Map<string, Trouble>([
  ['connection', 'outage'],
  ['service', 'outage'],
  ['limit', 'limit'],
  ['access', 'signIn'],
  ['request', 'request'],
]);

/** As the agents' own records spell them. */
const BY_FINISH_REASON = new Map<unknown, Trouble>([
  ['length', 'cut'],
  ['content_filter', 'policy'],
  ['error', 'outage'],
]);

export function failure(kind: TurnFailureKind, message: string, nextAction: string): Failure {
  return { outcome: 'failed', kind, message, nextAction };
}

export function notStarted({ name, preset }: AgentIdentity, cause: string): Failure {
  const install = preset && cause.includes('was not found') ? `Run \`${installCommand(preset)}\`` : null;
  const remedy = install ?? `Check agents.${name} in config.yml`;
  return failure('UNAVAILABLE', `${name} could not be started. ${cause}`, `${remedy}, then try again.`);
}

/** The agent answered a request with an error. */
export function refusal(agent: AgentIdentity, error: unknown): Failure {
  const { code = 0, data } = rpcErrorSchema.safeParse(error).data ?? {};
  const cause = [messageOf(error), data ? JSON.stringify(data) : ''].join(' ').trim();
  const trouble =
    firstOf(BY_CAUSE, cause) ??
    BY_KIND.get(errorKindSchema.safeParse(data).data?.errorKind) ??
    // Gemini CLI gives the HTTP status as the code.
    firstOf(BY_WORDS, code === AUTH_REQUIRED ? '401' : String(Math.max(code, 0))) ??
    firstOf(BY_WORDS, cause);
  return failureFor(agent, trouble ?? 'unknown', cause);
}

/** What the session-failure extension says in a `_meta`, if anything. */
export function sessionFailureIn(meta: unknown): z.infer<typeof reportSchema> | undefined {
  return sessionFailureSchema.safeParse(meta).data?.jetbrains.air.sessionFailure;
}

/** Null when the agent says that it has finished. */
export function failureOfStop(agent: AgentIdentity, { stopReason, _meta }: PromptResponse): Failure | null {
  const reported = sessionFailureIn(_meta);
  if (reported?.severity === 'error') {
    const { category, title, details, actions } = reported;
    const cause = [title, details].filter(Boolean).join(' ');
    const isFull = category === 'limit' && actions.includes('new_session');
    // Codex files a provider's 400 under "service" too.
    const worded = category === 'service' ? firstOf(BY_WORDS, cause) : undefined;
    const trouble = firstOf(BY_CAUSE, cause) ?? (isFull ? 'size' : (worded ?? BY_CATEGORY.get(category)));
    return failureFor(agent, trouble ?? 'unknown', cause);
  }
  const split = 'Its work is kept. Reword the prompt or split the work, then try again.';
  switch (stopReason) {
    case 'end_turn':
      return null;
    case 'refusal':
      return failureFor(agent, 'policy', 'It ended with "refusal".');
    case 'max_tokens':
      // These two mean their context by it, and never their output.
      return failureFor(
        agent,
        agent.preset === 'gemini' || agent.preset === 'qwen' ? 'size' : 'cut',
        'It ended with "max_tokens".',
      );
    case 'max_turn_requests':
      return failure('STUCK', `${agent.name} reached its limit of model calls.`, split);
    default:
      return failure('STUCK', `${agent.name} gave up before it replied.`, split);
  }
}

/** Null when its model came to an end by itself, or left no word. */
export function failureOfFinish(agent: AgentIdentity, reason: string | undefined): Failure | null {
  const trouble = BY_FINISH_REASON.get(reason);
  return trouble ? failureFor(agent, trouble, `Its model ended with "${reason ?? ''}".`) : null;
}

export function failureFor({ name, preset }: AgentIdentity, trouble: Trouble, fullCause: string): Failure {
  const cause = truncate(fullCause, LONGEST_CAUSE);
  const later = 'Try again later, or give the role to another agent.';
  const split = 'Its work is kept. Shorten the prompt or split the work, then try again.';
  switch (trouble) {
    case 'limit':
      return { ...failure('RATE_LIMITED', `${name} has reached a limit: ${cause}`, later), remedy: 'limit' };
    case 'outage':
      return {
        ...failure('UNAVAILABLE', `${name} got no reply from its model: ${cause}`, later),
        remedy: 'outage',
      };
    case 'size':
      return { ...failure('STUCK', `${name} ran out of context: ${cause}`, split), remedy: 'shorten' };
    case 'cut':
      return {
        ...failure('STUCK', `${name} reached its limit of output: ${cause}`, split),
        remedy: 'continue',
      };
    case 'credit':
      return failure(
        'RATE_LIMITED',
        `${name} has no credit: ${cause}`,
        'Add credit with its provider, or give the role to another agent.',
      );
    case 'signIn': {
      const signIn = preset ? AGENT_PRESETS[preset].signIn : 'Run the agent in a terminal and sign in.';
      return failure('SIGN_IN', `${name} is not signed in: ${cause}`, `${signIn} Then try again.`);
    }
    case 'policy':
      return failure(
        'REFUSED',
        `${name} refused the task: ${cause}`,
        'Reword the prompt, or choose another agent.',
      );
    case 'request':
      return failure(
        'UNAVAILABLE',
        `The provider of ${name} refused its request: ${cause}`,
        "Check the agent's own settings and its model, then try again.",
      );
    case 'unknown':
      return failure('CRASHED', `${name} reported an error: ${cause}`, 'Its work is kept. Try again.');
  }
}

/** The process ended by itself. At its start, that is how some agents say that they are signed out. */
export function crash(agent: AgentIdentity, how: string, stderr: string, hadOpened: boolean): Failure {
  const message = `${agent.name} ${how} before it replied.\n${stderr}`.trim();
  if (hadOpened) return failure('CRASHED', message, 'Its work is kept. Try again.');
  if (SIGNED_OUT.test(stderr)) return failureFor(agent, 'signIn', stderr);
  return failure(
    'CRASHED',
    message,
    `Check that the command of agents.${agent.name} in config.yml speaks ACP.`,
  );
}

function firstOf(signs: readonly [RegExp, Trouble][], text: string): Trouble | undefined {
  return signs.find(([sign]) => sign.test(text))?.[1];
}
