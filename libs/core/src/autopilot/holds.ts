/** Why a chunk waits for a person. */
export type HoldReason =
  | 'REQUIRES_DECISION'
  | 'SCOPE_CHANGE'
  | 'RETRY_LIMIT_REACHED'
  | 'UNCLASSIFIED'
  | 'DISAGREEMENT'
  | 'MISSING_MECHANISM'
  | 'PROMPT_VETOED'
  | 'NO_VERDICT'
  | 'CHECKS_CANNOT_RUN'
  | 'NEEDS_WAIVER'
  | 'UNDECIDED_ITEM'
  | 'TAKEN_OVER'
  | 'DEPENDENCY_SKIPPED'
  | 'SESSION_ENDED'
  | 'FAULT';

export interface Hold {
  reason: HoldReason;
  summary: string;
  details: string | null;
}

export type ChunkAnswer =
  | 'retry'
  | 'guide'
  | 'take over'
  | 'split'
  | 'skip'
  | 'accept'
  | 'hand back'
  | 'fix'
  | 'out of scope'
  | 'register'
  | 'register as blocking';

const DECISIONS: readonly ChunkAnswer[] = ['retry', 'guide', 'take over', 'split', 'skip'];
const WITHOUT_SESSION: readonly ChunkAnswer[] = ['retry', 'guide', 'split', 'skip'];

const OPTIONS: Partial<Record<HoldReason, readonly ChunkAnswer[]>> = {
  NEEDS_WAIVER: ['accept', ...DECISIONS],
  UNDECIDED_ITEM: ['fix', 'register', 'register as blocking', 'out of scope', 'guide', 'take over', 'skip'],
  TAKEN_OVER: ['hand back', 'guide', 'split', 'skip'],
};

/** These stay on record with a person's own words. */
export const ANSWERS_WITH_COMMENT: readonly ChunkAnswer[] = ['guide', 'accept'];

export function holdOptions({ reason }: Hold, hasOpenSession: boolean): readonly ChunkAnswer[] {
  return hasOpenSession ? (OPTIONS[reason] ?? DECISIONS) : WITHOUT_SESSION;
}

export function holdFor(reason: HoldReason, summary: string, details: readonly string[] = []): Hold {
  return { reason, summary, details: details.length > 0 ? details.join('\n') : null };
}
