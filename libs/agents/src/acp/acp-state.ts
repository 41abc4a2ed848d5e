import { z } from 'zod';
import type { TurnRequest } from '../agent';

const turnSchema = z.object({
  id: z.string(),
  /** The session has had the turn's prompt. */
  prompted: z.boolean().default(false),
  /** The connection that was parked for it. */
  parked: z.string().nullable().default(null),
  /** The request that waits for a person. */
  asking: z.string().nullable().default(null),
  /** How often each request was allowed, by its digest. */
  allowed: z.record(z.string(), z.number()).default({}),
  /** The titles of its latest tool calls, for a recap. */
  done: z.array(z.string()).default([]),
  steering: z.array(z.string()).default([]),
  /** Limits and outages that were waited out since its last tool call. */
  rateLimits: z.number().default(0),
  /** It has been given a fresh context. */
  shortened: z.boolean().default(false),
});

const stateSchema = z.object({
  sessionId: z.string().nullable(),
  /** The last that the agent reported. It counts a whole session. */
  costUsd: z.number(),
  /** The session has replied or used a tool, so it has surely kept its instructions. */
  hasAnswered: z.boolean().default(true),
  turn: turnSchema,
});

/** All that another process needs to go on with a conversation. */
export type AcpState = z.output<typeof stateSchema>;

export function stateOf({ state, turnId }: TurnRequest): AcpState {
  const saved = stateSchema.safeParse(state).data;
  const turn = saved?.turn.id === turnId ? saved.turn : turnSchema.parse({ id: turnId });
  return { sessionId: null, costUsd: 0, hasAnswered: false, ...saved, turn };
}
