import type { ChunkDefinition } from '../autopilot/definition';
import type { ChunkOutcomeKind } from '../autopilot/outcomes';
import type { ChunkStatus } from '../autopilot/statuses';
import { statusInWords } from '../sessions/transitions';
import type { RequirementDraft } from './draft';
import type { ChunkCoverage } from './plan';

/** A chunk as it is now, with the requirement's criteria that it serves. */
export interface CoveringChunk extends ChunkCoverage {
  workPackageId: string;
  status: ChunkStatus;
  outcome: ChunkOutcomeKind;
}

export interface RequirementImpact {
  /** Each with those of its criteria that the version changes or drops. */
  affectedChunks: CoveringChunk[];
  uncoveredCriteria: string[];
}

/** A part covers what its `wholes` did. A chunk that a person added or edited also covers each criterion that it repeats word for word. */
export function coveredCriteria(
  { key, acceptance }: ChunkDefinition,
  wholes: readonly string[],
  planned: readonly ChunkCoverage[],
  drafts: readonly RequirementDraft[],
): string[] {
  const repeated = acceptance.filter((text) => drafts.some((draft) => draft.acceptance.includes(text)));
  const own = planned.filter((one) => one.key === key || wholes.includes(one.key));
  return [...new Set([...own.flatMap(({ criteria }) => criteria), ...repeated])];
}

export function requirementImpact(
  { acceptance }: RequirementDraft,
  chunks: readonly CoveringChunk[],
): RequirementImpact {
  const covered = new Set(chunks.flatMap(({ criteria }) => criteria));
  return {
    affectedChunks: chunks
      .map((chunk) => ({ ...chunk, criteria: chunk.criteria.filter((text) => !acceptance.includes(text)) }))
      .filter(({ criteria }) => criteria.length > 0),
    uncoveredCriteria: acceptance.filter((text) => !covered.has(text)),
  };
}

export function impactLines({ affectedChunks, uncoveredCriteria }: RequirementImpact): string[] {
  return [
    ...affectedChunks.flatMap(({ key, status, criteria }) =>
      criteria.map(
        (text) =>
          `The chunk ${key} (${statusInWords(status)}) covers a changed or dropped criterion: ${text}`,
      ),
    ),
    ...uncoveredCriteria.map((text) => `No chunk covers: ${text}`),
  ];
}

/** A criterion that a skipped or undone chunk shared is only partly there. */
export function deliveredCriteria(chunks: readonly CoveringChunk[]): string[] {
  const missed = chunks.flatMap(({ outcome, criteria }) => (outcome === 'DELIVERED' ? [] : criteria));
  return chunks.flatMap(({ criteria }) => criteria).filter((criterion) => !missed.includes(criterion));
}
