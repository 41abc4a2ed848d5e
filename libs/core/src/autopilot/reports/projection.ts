import type { Delivery } from '../../sessions/delivery';
import type { SessionStatus, ValidationStatus } from '../../sessions/statuses';
import type { ChunkDefinition } from '../definition';
import type { ChunkEvidence } from '../evidence';
import type { Hold } from '../holds';
import type { ChunkOutcome } from '../outcomes';
import type { ChunkStatus, DebtKind, DebtStatus, WorkPackageStatus } from '../statuses';
import type { QaVerdict } from '../verdict';

export interface CheckOutcome {
  name: string;
  status: ValidationStatus;
}

export interface ChunkProjection {
  definition: ChunkDefinition;
  status: ChunkStatus;
  outcome: ChunkOutcome;
  attempts: number;
  hold: Hold | null;
  commit: string | null;
  notes: string | null;
  files: { path: string; additions: number; deletions: number }[];
  strayFiles: string[];
  checks: CheckOutcome[];
  /** The blockers that a person accepted. */
  waived: string[];
  verdict: QaVerdict | null;
  evidence: ChunkEvidence[];
}

/** All that is reported about a package. Summaries, handoffs, reports, packets and bundles read nothing else. */
export interface PackageProjection {
  id: string;
  title: string;
  status: WorkPackageStatus;
  branch: string | null;
  targetBranch: string;
  /** Of the package as a whole, on its target. */
  delivery: Delivery;
  /** The branch on which its chunks' outcomes were read. */
  heldOn: string | null;
  paused: boolean;
  stopReason: string | null;
  openQuestions: string[];
  chunks: ChunkProjection[];
  debt: { kind: DebtKind; text: string; blocking: boolean; status: DebtStatus; foundIn: string | null }[];
  /** Those that wait, the most urgent first. */
  questions: { id: string; text: string; options: string[]; needsComment: string[] }[];
  review: {
    sessionId: string;
    status: SessionStatus;
    commit: string | null;
    /** The session that has taken it back. */
    undoId: string | null;
    checks: CheckOutcome[];
    blockers: { message: string; nextAction: string; needsWork: boolean }[];
  } | null;
}

export function isDelivered({ outcome }: Pick<ChunkProjection, 'outcome'>): boolean {
  return outcome.kind === 'DELIVERED';
}

/** A chunk that was split is counted as its parts. */
export function countedChunks({ chunks }: PackageProjection): ChunkProjection[] {
  return chunks.filter(({ outcome }) => outcome.kind !== 'SPLIT');
}
