import type { SessionTimelineQuery } from './timeline.generated';

export interface CheckpointView {
  id: string;
  number: number;
  comparisons: { label: string; from: string; to: string }[];
  restorable: boolean;
}

export interface TimelineEntryView {
  id: string;
  actor: string;
  summary: string;
  createdAt: string;
  checkpoint: CheckpointView | undefined;
}

type Session = NonNullable<SessionTimelineQuery['session']>;

/** A result follows each of these, and says it all. */
const ROUTINE = ['validation.queued', 'validation.running'];

export function toTimelineEntries(session: Session): TimelineEntryView[] {
  return session.timeline.nodes
    .filter(({ type }) => !ROUTINE.includes(type))
    .map(({ checkpointId, ...entry }) => ({
      ...entry,
      checkpoint: toCheckpointView(session, checkpointId),
    }));
}

function toCheckpointView({ checkpoints, status }: Session, id: string | null): CheckpointView | undefined {
  const index = checkpoints.findIndex((each) => each.id === id);
  const checkpoint = checkpoints[index];
  if (!checkpoint) return undefined;
  const previous = checkpoints[index - 1];
  const latest = checkpoints.slice(index + 1).at(-1);
  return {
    ...checkpoint,
    comparisons: [
      ...(previous ? [{ label: 'What changed', from: previous.id, to: checkpoint.id }] : []),
      ...(latest ? [{ label: 'Compare with latest', from: checkpoint.id, to: latest.id }] : []),
    ],
    restorable: status === 'OPEN' && latest !== undefined,
  };
}
