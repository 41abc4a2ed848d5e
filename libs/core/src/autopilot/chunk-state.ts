import type { Hold } from './holds';
import type { ChunkStatus } from './statuses';

/** The turn that the Developer owes. */
export interface Brief {
  kind: 'DEVELOP' | 'FIX' | 'RESEARCH';
  /** What went wrong last time. */
  feedback: string | null;
  /** What the Prompt Synthesizer added. */
  advice: string | null;
  /** Whether the Prompt Synthesizer or a person has let it pass. */
  vetted: boolean;
}

export type TurnPurpose = 'DEVELOP' | 'JUDGE' | 'SYNTHESIZE';

/** The part of a chunk that the loop changes. */
export interface ChunkState {
  status: ChunkStatus;
  attempts: number;
  attemptLimit: number;
  researched: boolean;
  brief: Brief | null;
  hold: Hold | null;
  /** What people have told its roles. */
  guidance: string[];
}

export type ChunkChanges = Partial<ChunkState>;

export function briefFor(kind: Brief['kind'], feedback: string | null = null): Brief {
  return { kind, feedback, advice: null, vetted: false };
}

export function onStart({ attempts }: ChunkState, maxAttempts: number): ChunkChanges {
  return { status: 'DEVELOPING', attemptLimit: attempts + maxAttempts, brief: briefFor('DEVELOP') };
}

export function onHold(hold: Hold): ChunkChanges {
  return { status: 'BLOCKED', hold };
}
