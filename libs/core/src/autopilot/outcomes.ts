import { deliverySummary, type Delivery, type DeliveryState } from '../sessions/delivery';
import { listOf } from '../text';
import type { ChunkStatus, DebtStatus } from './statuses';

export type ChunkOutcomeKind =
  'PENDING' | 'SET_ASIDE' | 'LEFT_OUT' | 'SPLIT' | 'DELIVERED' | 'UNDONE' | 'DROPPED';

/** What has become of a chunk. Its status says how its work ended; this says what is on the branch now. */
export interface ChunkOutcome {
  kind: ChunkOutcomeKind;
  summary: string;
  /** The keys of the chunks that it was split into. */
  parts: string[];
}

interface OutcomeFacts {
  status: ChunkStatus;
  isSetAside: boolean;
  parts: string[];
  delivery: Delivery;
}

/** When the branch cannot be read the record stands, and the summary says so. */
const ONCE_DONE: Record<DeliveryState, ChunkOutcomeKind> = {
  ON_BRANCH: 'DELIVERED',
  UNKNOWN: 'DELIVERED',
  UNDONE: 'UNDONE',
  DROPPED: 'DROPPED',
  NOT_LANDED: 'LEFT_OUT',
};

export function chunkOutcome({ status, isSetAside, parts, delivery }: OutcomeFacts): ChunkOutcome {
  const outcome = (kind: ChunkOutcomeKind, summary: string): ChunkOutcome => ({ kind, summary, parts });
  if (parts.length > 0) return outcome('SPLIT', `It was split into ${listOf(parts, 20)}.`);
  // A package can be cancelled between a chunk's landing and its closing.
  if (status === 'DONE' || (status === 'CANCELLED' && delivery.commit !== null))
    return outcome(ONCE_DONE[delivery.state], deliverySummary(delivery));
  if (status === 'CANCELLED') return outcome('LEFT_OUT', 'It was left out.');
  return isSetAside
    ? outcome('SET_ASIDE', 'It was set aside by an early finish. Resume the package to have it done.')
    : outcome('PENDING', 'It is not done yet.');
}

/** The kinds of the chunks that stand for this one: itself, or its parts and theirs. */
export function kindsOfParts(outcomes: ReadonlyMap<string, ChunkOutcome>, key: string): ChunkOutcomeKind[] {
  const outcome = outcomes.get(key);
  if (!outcome) return ['LEFT_OUT'];
  return outcome.kind === 'SPLIT'
    ? outcome.parts.flatMap((part) => kindsOfParts(outcomes, part))
    : [outcome.kind];
}

/** Of a debt that these chunks are to mend. `isGivenUp`: their branch will never land. */
export function debtStatusOf(kinds: readonly ChunkOutcomeKind[], isGivenUp: boolean): DebtStatus {
  if (isGivenUp) return 'OPEN';
  if (kinds.every((kind) => kind === 'DELIVERED')) return 'RESOLVED';
  return kinds.every((kind) => ['DELIVERED', 'PENDING', 'SET_ASIDE'].includes(kind)) ? 'SCHEDULED' : 'OPEN';
}
