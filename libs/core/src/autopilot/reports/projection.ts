import type { SessionStatus, ValidationStatus } from '../../sessions/statuses';
import type { ChunkDefinition } from '../definition';
import type { ChunkEvidence } from '../evidence';
import type { Hold } from '../holds';
import type { ChunkStatus, DebtKind, DebtStatus, WorkPackageStatus } from '../statuses';
import type { QaVerdict } from '../verdict';

export interface CheckOutcome {
  name: string;
  status: ValidationStatus;
}

export interface ChunkProjection {
  definition: ChunkDefinition;
  status: ChunkStatus;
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
    checks: CheckOutcome[];
    blockers: { message: string; nextAction: string; needsWork: boolean }[];
  } | null;
}
