import { CountersignError } from '../errors';
import type { ChunkDefinition, PackageDefinition } from './definition';

const COMMIT_REQUEST =
  /^(?:(?:ok(?:ay)?|yes|good|great|looks good|lgtm|please|now|go ahead and|let's)[\s,.!]+)*(?:commit|ship|land|merge|close and commit)(?: (?:this|that|it|everything|all|(?:the|these|this) (?:work|changes|package|chunk|branch)))?(?:[\s,]+(?:now|please|and close(?: it)?))*[\s.!]*$/i;

const FILLER = new Set(
  'a also an and are be by can do for in is it make must of on please remember should sure that the this to with you'.split(
    ' ',
  ),
);

/** The whole message must be the request: "commit this, but rename x first" is not one. */
export function asksToCommit(message: string): boolean {
  return COMMIT_REQUEST.test(message.trim());
}

/** Strict on purpose: a message with any word that the chunk does not have is more work. */
export function isCoveredBy(message: string, chunk: ChunkDefinition): boolean {
  const { goal, acceptance, testImpact, checks, likelyFiles, outOfScope } = chunk;
  const known = new Set(wordsOf([goal, ...acceptance, testImpact, ...checks, ...likelyFiles].join(' ')));
  const asked = wordsOf(message);
  const isExcluded = outOfScope
    .map(wordsOf)
    .some((words) => words.length > 0 && words.every((word) => asked.includes(word)));
  return asked.length > 0 && !isExcluded && asked.every((word) => known.has(word));
}

/** A chunk for what someone asked in their own words. Its key is the first free one of `stem-1`, `stem-2`, … */
export function chunkFromRequest(
  request: string,
  stem: string,
  { chunks }: PackageDefinition,
): ChunkDefinition {
  return {
    key: freeKey(stem, chunks),
    milestone: null,
    goal: request,
    outOfScope: ['Anything that the goal does not name'],
    acceptance: [request.replace(/\s+/g, ' ')],
    testImpact: 'Tests cover any behaviour that changes',
    checks: [],
    likelyFiles: [],
    generatedFiles: [],
    dependsOn: [],
  };
}

/** One part for each line of `goals`, or else for each criterion. They run in order, and the last answers for the whole. */
export function partsOf(
  whole: ChunkDefinition,
  goals: string | null,
  { chunks }: PackageDefinition,
): ChunkDefinition[] {
  const lines = goals?.split(/\r?\n/).map((line) => line.trim()) ?? whole.acceptance;
  const steps = lines.filter((line) => line !== '');
  if (steps.length < 2) {
    throw new CountersignError(
      'BAD_INPUT',
      'A split needs at least two parts. Give their goals as the comment, one a line.',
    );
  }
  const parts: ChunkDefinition[] = [];
  for (const [index, step] of steps.entries()) {
    parts.push({
      ...whole,
      key: freeKey(whole.key.slice(0, 55), [...chunks, ...parts]),
      goal: goals === null ? `${whole.goal}, as far as this: ${step}` : step,
      acceptance: index === steps.length - 1 ? [...new Set([step, ...whole.acceptance])] : [step],
      dependsOn: parts.slice(-1).map(({ key }) => key),
    });
  }
  return parts;
}

/** The parts follow the whole in the list, and take its place in dependencies and stops. */
export function withParts(
  definition: PackageDefinition,
  whole: ChunkDefinition,
  parts: readonly ChunkDefinition[],
): PackageDefinition {
  const keys = parts.map(({ key }) => key);
  const replaced = (names: readonly string[], by: readonly string[]): string[] =>
    names.flatMap((name) => (name === whole.key ? by : [name]));
  const placed = parts.map((part) => ({
    ...part,
    milestone: part.milestone ?? whole.milestone,
    dependsOn: [...new Set([...whole.dependsOn, ...part.dependsOn])],
  }));
  return {
    ...definition,
    stopAfter: replaced(definition.stopAfter, keys.slice(-1)),
    chunks: definition.chunks.flatMap((chunk) =>
      chunk.key === whole.key
        ? [chunk, ...placed]
        : [{ ...chunk, dependsOn: replaced(chunk.dependsOn, keys) }],
    ),
  };
}

function freeKey(stem: string, chunks: readonly ChunkDefinition[]): string {
  for (let number = 1; ; number++) {
    const key = `${stem}-${number}`;
    if (!chunks.some((chunk) => chunk.key === key)) return key;
  }
}

function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=...)s$/, ''));
}
