import { CircleCheck, CircleDashed, CircleX } from 'lucide';
import type { HeadedList } from '../../../ui/headed-lists';
import type { Status } from '../../../ui/status';
import { type EvidenceView, toLastingEvidenceView } from '../../../widgets/evidence/evidence-view';
import { chunkStatus } from '../../../widgets/rows/package-status';
import { ORIGINS } from '../package/board-view';
import { toSummaryLists } from '../summary-view';
import { type AttemptView, toAttempts, verdictStatus } from './attempt-view';
import type { ChunkDetailsFragment } from './chunk.generated';

export interface ChunkView {
  key: string;
  goal: string;
  status: Status;
  outcome: string | undefined;
  facts: string[];
  emergencyReason: string | null;
  isEditable: boolean;
  isBlocked: boolean;
  isClosed: boolean;
  session: { id: string; evidence: EvidenceView } | undefined;
  verdict: Status;
  criteria: { text: string; status: Status; evidence: string | undefined }[];
  attempts: AttemptView[];
  definition: HeadedList[];
  summary: HeadedList[];
}

const MET: Status = { label: 'Met', tone: 'success', icon: CircleCheck };
const NOT_MET: Status = { label: 'Not met', tone: 'danger', icon: CircleX };
const NOT_JUDGED: Status = { label: 'Not judged yet', tone: 'neutral', icon: CircleDashed };

export function toChunkView(chunk: ChunkDetailsFragment): ChunkView {
  const { key, status, origin, emergencyReason, attempts, attemptLimit, definition, session, verdict } =
    chunk;
  return {
    key,
    emergencyReason,
    goal: definition.goal,
    status: chunkStatus(status, chunk.outcome.kind),
    outcome: chunk.outcome.kind === 'PENDING' ? undefined : chunk.outcome.summary,
    facts: [
      definition.milestone === null ? [] : `Milestone ${definition.milestone}`,
      ORIGINS[origin] ?? [],
      chunk.splitFrom === null ? [] : `Part of ${chunk.splitFrom}`,
      attempts === 0 ? [] : `Attempt ${attempts} of ${attemptLimit}`,
    ].flat(),
    isEditable: status === 'BACKLOG',
    isBlocked: status === 'BLOCKED',
    isClosed: status === 'DONE' || status === 'CANCELLED',
    session: session ? { id: session.id, evidence: toLastingEvidenceView(session) } : undefined,
    verdict: verdict ? verdictStatus(verdict) : NOT_JUDGED,
    criteria: definition.acceptance.map((text) => {
      const judged = verdict?.criteria.find(({ criterion }) => criterion === text);
      if (!judged) return { text, status: NOT_JUDGED, evidence: undefined };
      return { text, status: judged.met ? MET : NOT_MET, evidence: judged.evidence };
    }),
    attempts: toAttempts(chunk.evidence),
    definition: [
      { heading: 'Out of scope', items: definition.outOfScope },
      { heading: 'Test impact', items: [definition.testImpact] },
      { heading: 'Checks', items: definition.checks },
      { heading: 'Depends on', items: definition.dependsOn },
      { heading: 'Likely files', items: definition.likelyFiles },
      { heading: 'Generated files', items: definition.generatedFiles },
      { heading: 'Your guidance', items: chunk.guidance },
    ].filter(({ items }) => items.length > 0),
    summary: toSummaryLists(chunk.summary),
  };
}
