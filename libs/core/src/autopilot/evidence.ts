import type { QaVerdict } from './verdict';

export type EvidenceRole = 'DEVELOPER' | 'QA' | 'ORCHESTRATOR' | 'PROMPT_SYNTHESIZER' | 'OPERATOR';
export type EvidenceKind = 'IMPLEMENTATION' | 'VERDICT' | 'NO_VERDICT' | 'ADVICE' | 'HANDOFF' | 'DECISION';

export interface NewEvidence {
  role: EvidenceRole;
  kind: EvidenceKind;
  text: string;
  verdict?: QaVerdict | null;
}

export interface Content {
  baseCommit: string;
  tree: string;
}

export interface ChunkEvidence extends NewEvidence {
  attempt: number;
  baseCommit: string | null;
  tree: string | null;
}

interface Checkpoint extends Content {
  kind: string;
  conflicts: readonly unknown[];
}

/** What a chunk's evidence says about its present content. */
export interface ChunkRecord {
  /** What whoever last worked on it wrote. Null until someone has. */
  notes: string | null;
  verdict: QaVerdict | null;
  /** Why QA's replies gave no verdict, since the last work or decision. */
  qaFaults: string[];
}

/** A verdict counts when no one has worked since, and it names this content or carries over to it. */
export function readRecord(
  evidence: readonly ChunkEvidence[],
  checkpoints: readonly Checkpoint[],
): ChunkRecord {
  const work = evidence.findLastIndex(({ kind }) => kind === 'IMPLEMENTATION');
  const decision = evidence.findLastIndex(({ kind }) => kind === 'DECISION');
  const covered = sinceLastEdit(checkpoints);
  const judged = evidence
    .slice(work + 1)
    .findLast(
      ({ kind, baseCommit, tree }) =>
        kind === 'VERDICT' && covered.some((one) => one.baseCommit === baseCommit && one.tree === tree),
    );
  return {
    notes: evidence[work]?.text ?? null,
    verdict: judged?.verdict ?? null,
    qaFaults: evidence
      .slice(Math.max(work, decision) + 1)
      .filter(({ kind }) => kind === 'NO_VERDICT')
      .map(({ text }) => text),
  };
}

/** The latest checkpoint, and those from which it follows by conflict-free merges alone. */
function sinceLastEdit(checkpoints: readonly Checkpoint[]): readonly Checkpoint[] {
  const edit = checkpoints.findLastIndex(({ kind, conflicts }) => kind !== 'MERGE' || conflicts.length > 0);
  return checkpoints.slice(Math.max(edit, 0));
}

export function handoff(text: string): NewEvidence {
  return { role: 'ORCHESTRATOR', kind: 'HANDOFF', text };
}
