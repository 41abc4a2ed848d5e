import type { TurnStatus, TurnWaitReason } from '@countersign/api';
import { Ban, CircleCheck, CircleDashed, CircleX, Hourglass, LoaderCircle } from 'lucide';
import { capitalized, formatCost, plural } from '../../ui/format';
import { inBlocks } from '../../ui/in-blocks';
import type { Status } from '../../ui/status';
import type { TranscriptTurnFragment, UsageFragment } from './conversations.generated';
import type { EntryView } from './entry-view';

export interface TurnView {
  id: string;
  role: string;
  /** The agent, and what it has used. */
  facts: string;
  /** The same for each model, when several served it. */
  shares: string[];
  status: Status;
  createdAt: string;
  /** Its entries, in the blocks in which they are drawn. */
  blocks: EntryView[][];
  waiting: string | undefined;
  failure: { message: string; nextAction: string; needsSettings: boolean } | undefined;
}

const ENTRIES_PER_BLOCK = 30;

const TURN_STATUS: Record<TurnStatus, Status> = {
  QUEUED: { label: 'Queued', tone: 'neutral', icon: CircleDashed },
  RUNNING: { label: 'Working', tone: 'accent', icon: LoaderCircle },
  WAITING: { label: 'Waiting', tone: 'warning', icon: Hourglass },
  SUCCEEDED: { label: 'Replied', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
  CANCELLED: { label: 'Stopped', tone: 'neutral', icon: Ban },
};

const WAITS: Record<TurnWaitReason, string> = {
  ANSWER: 'It waits for an answer.',
  TIME: 'It waits out a rate limit or an outage.',
  RESUME: 'It is paused, and goes on when it is resumed.',
};

export function toTurnViews(
  turns: readonly TranscriptTurnFragment[],
  entries: readonly EntryView[],
): TurnView[] {
  const byTurn = Map.groupBy(
    entries.toSorted((a, b) => a.position - b.position),
    ({ turnId }) => turnId,
  );
  return turns.map(
    ({ id, role, agent, model, status, createdAt, usage, usageByModel, failure, ...wait }) => ({
      id,
      createdAt,
      role: roleLabel(role),
      facts: [agent, ...(model && model !== agent ? [model] : []), ...usageFacts(usage)].join(' · '),
      shares: usageByModel.length > 1 ? usageByModel.map(shareOf) : [],
      status: TURN_STATUS[status],
      blocks: inBlocks(byTurn.get(id) ?? [], ENTRIES_PER_BLOCK),
      waiting: status === 'WAITING' ? waitOf(wait) : undefined,
      failure: failure
        ? { ...failure, needsSettings: ['SIGN_IN', 'UNAVAILABLE'].includes(failure.kind) }
        : undefined,
    }),
  );
}

export function roleLabel(role: string): string {
  return role === 'qa' ? 'QA' : role.split('-').map(capitalized).join(' ');
}

function shareOf({ agent, model, ...usage }: TranscriptTurnFragment['usageByModel'][number]): string {
  return `${agent}${model && model !== agent ? ` (${model})` : ''}: ${usageFacts(usage).join(', ')}`;
}

function usageFacts({ inputTokens, outputTokens, cacheReadTokens, costUsd }: UsageFragment): string[] {
  const tokens = inputTokens + outputTokens;
  const cached = cacheReadTokens > 0 ? ` (${Math.round((100 * cacheReadTokens) / tokens)}% cached)` : '';
  return [
    ...(tokens > 0 ? [plural(tokens, 'token') + cached] : []),
    ...(costUsd ? [formatCost(costUsd)] : []),
  ];
}

function waitOf({
  waitingFor,
  waitingUntil,
}: Pick<TranscriptTurnFragment, 'waitingFor' | 'waitingUntil'>): string {
  const retry = waitingUntil ? ` It tries again at ${new Date(waitingUntil).toLocaleTimeString()}.` : '';
  return WAITS[waitingFor ?? 'ANSWER'] + retry;
}
