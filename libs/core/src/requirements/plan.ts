import { z } from 'zod';
import { packageFaults, parsePackageValue, type PackageDefinition } from '../autopilot/definition';
import { CountersignError } from '../errors';
import { isRecord } from '../text';
import { sentencesField } from '../turns/sentences';
import { describeDraft, type RequirementDraft } from './draft';

const MOST_FAULTS = 20;

/** Criteria are kept by their words, since an amendment changes their numbers. */
export interface ChunkCoverage {
  key: string;
  criteria: string[];
}

export interface ProposedPlan {
  definition: PackageDefinition;
  coverage: ChunkCoverage[];
}

export interface PlanFacts {
  /** The names of the project's checks. */
  checks: readonly string[];
  /** The criteria that an earlier package has landed, which need no chunk. */
  landed: readonly string[];
}

/** Reads the Chunk Planner's reply. Throws with the faults that code can find in it. */
export function readPlan(value: unknown, draft: RequirementDraft, facts: PlanFacts): ProposedPlan {
  // Policies, limits and the budget are a person's to set, so they are not taken from a reply.
  const { chunks, stopAfter, openQuestions } = isRecord(value) ? value : {};
  const parts = Array.isArray(chunks) ? chunks.map(takeCovers) : [];
  const definition = parsePackageValue({
    title: draft.title,
    description: describeDraft({ ...draft, openQuestions: [] }),
    openQuestions: sentencesField.parse(openQuestions),
    stopAfter: stopAfter ?? [],
    chunks: parts.map(({ chunk }) => chunk),
  });
  const coverage = definition.chunks.map(({ key }, index) => ({
    key,
    criteria: criteriaNumbered(parts[index]?.covers, draft.acceptance),
  }));
  const faults = [...packageFaults(definition, facts.checks), ...coverageFaults(coverage, draft, facts)];
  if (faults.length > 0) throw new CountersignError('BAD_INPUT', faults.slice(0, MOST_FAULTS).join('\n'));
  return withOpenQuestions({ definition, coverage }, draft.openQuestions);
}

/** A package cannot be approved until a person has settled these. */
export function withOpenQuestions(plan: ProposedPlan, questions: readonly string[]): ProposedPlan {
  const openQuestions = [...new Set([...plan.definition.openQuestions, ...questions])];
  return { ...plan, definition: { ...plan.definition, openQuestions } };
}

/** The plan in the form that the Chunk Planner writes. */
export function planValue({ definition, coverage }: ProposedPlan, { acceptance }: RequirementDraft): unknown {
  const { stopAfter, openQuestions } = definition;
  const chunks = definition.chunks.map((chunk, index) => ({
    ...chunk,
    covers: coverage[index]?.criteria.map((criterion) => acceptance.indexOf(criterion) + 1),
  }));
  return { chunks, stopAfter, openQuestions };
}

function takeCovers(value: unknown): { chunk: unknown; covers: unknown } {
  if (!isRecord(value)) return { chunk: value, covers: [] };
  const { covers, ...chunk } = value;
  return { chunk, covers };
}

/** Empty unless each number names a criterion. */
function criteriaNumbered(covers: unknown, acceptance: readonly string[]): string[] {
  const numbers = z.array(z.coerce.number().int().min(1).max(acceptance.length)).safeParse([covers].flat());
  return acceptance.filter((_, index) => numbers.data?.includes(index + 1));
}

function coverageFaults(
  coverage: readonly ChunkCoverage[],
  { acceptance }: RequirementDraft,
  { landed }: PlanFacts,
): string[] {
  const covered = new Set([...landed, ...coverage.flatMap(({ criteria }) => criteria)]);
  return [
    ...coverage
      .filter(({ criteria }) => criteria.length === 0)
      .map(
        ({ key }) =>
          `The chunk "${key}" needs covers: the numbers, from 1 to ${acceptance.length}, of the criteria that it serves.`,
      ),
    ...acceptance.flatMap((criterion, index) =>
      covered.has(criterion) ? [] : [`No chunk covers criterion ${index + 1}: ${criterion}`],
    ),
  ];
}
