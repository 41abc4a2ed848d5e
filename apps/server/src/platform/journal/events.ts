import type {
  ActionStatus,
  CheckpointKind,
  ChunkStatus,
  PlanOutcome,
  QuestionStatus,
  QuestionTopic,
  RequirementEvent,
  ReviewDecision,
  SessionStatus,
  StepStatus,
  ValidationKind,
  ValidationStatus,
} from '@countersign/core';

/** What an event holds for the record alone. */
type Details = Record<string, unknown>;

type Named<Noun extends string, Verb extends string, Data = Details> = Record<
  `${Noun}.${Lowercase<Verb>}`,
  Data
>;

type Work = { runId: string | null; workPackageId: string | null };
type OfRun = { runId: string };
type OfPackage = { title: string };

/** Every event by its name, with the part of its data that a subscriber may rely on. Names are stored, so keep them. */
export type Events = Named<'work', 'paused' | 'resumed'> &
  Named<'journal', 'erased', { entryIds: readonly string[] }> &
  // base
  Named<'person', 'invited' | 'reset' | 'enabled' | 'disabled' | 'role_changed' | 'made_viewer'> &
  Named<'person', 'password_set' | 'signed_in' | 'signed_out'> &
  Named<'token', 'created' | 'revoked'> &
  Named<'project', 'added' | 'retargeted' | 'relocated' | 'synced' | 'landed' | 'removed'> &
  Named<'session', 'retargeted' | 'repaired' | 'deleted'> &
  Named<'settings', 'changed'> &
  Named<
    'session',
    SessionStatus | 'started' | 'driver_changed' | 'message_changed' | 'hold_changed' | 'exported'
  > &
  Named<'session', 'restored'> &
  Named<'note', 'added', { level: string; message: string }> &
  Named<'plan_step', 'added'> &
  Named<
    'question',
    Exclude<QuestionStatus, 'OPEN'> | 'asked' | 'revised',
    Work & { questionId: string; topic: QuestionTopic }
  > &
  Named<'sandbox', 'absent' | 'granted' | 'revoked'> &
  // change
  Named<'checkpoint', 'created', { kind: CheckpointKind; tree: string }> &
  Named<'checkpoint', 'set_aside'> &
  Named<'changes', 'refused'> &
  Named<'workspace', 'oversized' | 'left_out' | 'removed'> &
  Named<'exec', 'finished'> &
  Named<'checks', 'requested'> &
  Named<'validation', 'queued' | 'running'> &
  Named<
    'validation',
    'finished',
    {
      validationId: string;
      kind: ValidationKind;
      check: string | null;
      tree: string;
      status: ValidationStatus;
    }
  > &
  Named<'lines', 'tried'> &
  Named<'comment', 'added' | 'edited' | 'deleted'> &
  Named<'review', 'recorded', { reviewId: string; decision: ReviewDecision }> &
  Named<'review', 'carried'> &
  Named<'landing', 'moving' | 'stalled' | 'requeued' | 'proposed' | 'waiting'> &
  // agents
  Named<'turn', 'started' | 'steered' | 'waiting' | 'finished', Work & { turnId: string }> &
  Named<'permission', 'allowed' | 'denied' | 'granted' | 'revoked'> &
  Named<'memory', 'saved' | 'embedded' | 'given' | 'captured' | 'forgotten'> &
  // work
  Named<'run', 'started' | 'retried' | 'status_changed' | 'finished', OfRun> &
  Named<'plan', PlanOutcome | 'proposed' | 'refused', OfRun> &
  Named<'step', StepStatus, OfRun> &
  Named<'requirement', RequirementEvent['type'] | 'added'> &
  Named<'package', 'drafted', OfPackage & { requirementId: string | null }> &
  Named<'package', 'edited' | 'approved' | 'paused' | 'resumed' | 'continued' | 'cancelled', OfPackage> &
  Named<'package', 'active' | 'stopped' | 'faulted' | 'finished' | 'reopened' | 'completed', OfPackage> &
  Named<'package', 'review_opened' | 'in_review' | 'close_requested', OfPackage> &
  Named<'chunk', ChunkStatus | 'changed', OfPackage> &
  Named<'chunk', 'reviewed', { sessionId: string | null; verdict: string; findings: readonly string[] }> &
  Named<'debt', 'registered' | 'changed', { projectId: string; text: string; blocking: boolean }> &
  // outside
  Named<'action', ActionStatus | 'requested' | 'stopped'> &
  Named<'service', 'starting' | 'ready' | 'stopped' | 'failed'> &
  Named<
    'pull_request',
    'pushed' | 'opened' | 'changed' | 'sent_back' | 'queued' | 'closed' | 'merged' | 'unchecked'
  > &
  Named<'issue', 'taken'> &
  Named<'screenshot', 'taken'> &
  Named<'telegram', 'code_made' | 'paired' | 'unpaired'> &
  // operations
  Named<'job', 'retried' | 'cancelled'> &
  Named<'backup', 'created' | 'restored'> &
  Named<'disk', 'cleaned'>;

export type EventType<Noun extends string = string> = Extract<keyof Events, `${Noun}.${string}`>;

/** An event as it is recorded. `Given` is the data that a service adds to each of its own. */
export type NewEvent<Type extends EventType, Given extends string = never> = {
  type: Type;
  /** A sentence for the timeline. */
  summary: string;
} & (Details extends Omit<Events[Type], Given>
  ? { data?: Details }
  : { data: Omit<Events[Type], Given> & Details });

export interface JournalEvent<Type extends EventType> {
  type: Type;
  summary: string;
  data: Events[Type];
}

/** The event of a status: `session.landed` for LANDED. */
export function eventOf<Noun extends string, Status extends string>(
  noun: Noun,
  status: Status,
): `${Noun}.${Lowercase<Status>}` {
  return `${noun}.${status.toLowerCase() as Lowercase<Status>}`;
}
