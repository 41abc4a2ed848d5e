import { isRecord } from '../text/map-strings';
import { meansNothing } from '../turns/sentences';

export type PlannerReply =
  | { kind: 'PLAN'; plan: unknown }
  | { kind: 'CLARIFICATION'; question: string }
  | { kind: 'REFERRAL'; reason: string };

export const PLANNER_REPLY_KEYS = ['summary', 'steps', 'reproduction', 'clarification', 'refer'];

/** How many unusable replies in a row end a run. */
export const PLANNER_ATTEMPTS = 3;

/** Sorts the JSON of a reply. With structured output, models fill the keys that they do not mean with blanks. */
export function classifyPlannerReply(json: unknown): PlannerReply {
  if (!isRecord(json)) return { kind: 'PLAN', plan: json };
  const { clarification, refer, reproduction, ...plan } = json;
  if (saysSomething(clarification)) return { kind: 'CLARIFICATION', question: clarification.trim() };
  if (saysSomething(refer)) return { kind: 'REFERRAL', reason: refer.trim() };
  return { kind: 'PLAN', plan: reproduction ? { ...plan, reproduction } : plan };
}

function saysSomething(value: unknown): value is string {
  return typeof value === 'string' && !meansNothing(value);
}
