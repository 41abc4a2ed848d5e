import { AGENT_PRESETS, installCommand, messageOf, type PresetName, truncate } from '@countersign/core';
import { z } from 'zod';
import type { TurnFailureKind, TurnOutcome } from '../agent';

export type Failure = Extract<TurnOutcome, { outcome: 'failed' }>;

export interface AgentIdentity {
  name: string;
  preset: PresetName | null;
}

const AUTH_REQUIRED = -32000;
const LONGEST_CAUSE = 4000;
const RATE_LIMIT =
  /\b(429|529)\b|(rate|usage)[ _-]?limit|hit your .{0,20}limit|quota|overloaded|too many requests/i;
const SIGNED_OUT = /\b401\b|unauthori[sz]ed|authenticat|api[ _-]?key|(log|sign)(ged|ed)? ?in\b/i;

const rpcErrorSchema = z.object({ code: z.number(), data: z.unknown().optional() });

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
  const { code, data } = rpcErrorSchema.safeParse(error).data ?? {};
  const cause = truncate(
    [messageOf(error), data ? JSON.stringify(data) : ''].join(' ').trim(),
    LONGEST_CAUSE,
  );
  if (code === 429 || RATE_LIMIT.test(cause)) {
    const nextAction = 'Try again later, or give the role to another agent.';
    return failure('RATE_LIMITED', `${agent.name} has reached a limit: ${cause}`, nextAction);
  }
  if (code === AUTH_REQUIRED || code === 401 || SIGNED_OUT.test(cause)) return signedOut(agent, cause);
  return failure('CRASHED', `${agent.name} reported an error: ${cause}`, 'Its work is kept. Try again.');
}

/** The process ended by itself. At its start, that is how some agents say that they are signed out. */
export function crash(agent: AgentIdentity, how: string, stderr: string, hadOpened: boolean): Failure {
  const message = `${agent.name} ${how} before it replied.\n${stderr}`.trim();
  if (hadOpened) return failure('CRASHED', message, 'Its work is kept. Try again.');
  if (SIGNED_OUT.test(stderr)) return signedOut(agent, stderr);
  return failure(
    'CRASHED',
    message,
    `Check that the command of agents.${agent.name} in config.yml speaks ACP.`,
  );
}

function signedOut({ name, preset }: AgentIdentity, cause: string): Failure {
  const signIn = preset ? AGENT_PRESETS[preset].signIn : 'Run the agent in a terminal and sign in.';
  return failure('SIGN_IN', `${name} is not signed in: ${cause}`, `${signIn} Then try again.`);
}
