import { stringify } from 'yaml';
import { z } from 'zod';
import { countField, durationField, textField } from '../config/fields';
import { suggestion } from '../config/user-file/issues';
import { parseUserFile, parseUserValue } from '../config/user-file/parse-user-file';
import { CountersignError } from '../errors';
import type { Amounts } from '../runs/budget';
import { dependencyFaults } from '../runs/graph';
import { formatDuration } from '../text';

const MOST_CHUNKS = 200;
const NAME = 'The work package';

const prose = z.string().trim().min(1, 'Fill it in.');

/** One item may stand in for a list of one. */
function listField(item: z.ZodType<string>): z.ZodType<string[]> {
  return z.union([z.array(item), item]).transform((value) => [...new Set([value].flat())]);
}

export const chunkSchema = z.object({
  key: textField
    .refine(
      (key) => /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,59}$/u.test(key),
      'must be one short word of letters, digits, dots, dashes or underscores, such as "api".',
    )
    .describe('One short word that names it.'),
  milestone: textField.nullable().default(null).describe('A name for a group of chunks, to stop after.'),
  goal: prose.describe('What the Developer is to do.'),
  outOfScope: listField(prose).describe('What it must leave alone. May be empty.'),
  acceptance: listField(prose)
    .refine((criteria) => criteria.length > 0, 'is empty. Give at least one criterion that QA can verify.')
    .describe('Criteria that QA must find met.'),
  testImpact: prose.describe('Which tests it adds or changes.'),
  checks: listField(textField).describe("Checks that it needs beyond those of the project's rules."),
  likelyFiles: listField(textField).default([]).describe('Globs of the files that it is likely to change.'),
  generatedFiles: listField(textField).default([]).describe('Globs of the files that tools write for it.'),
  dependsOn: listField(textField).default([]).describe('Keys of the chunks that must be done first.'),
});

export const chunksSchema = z.array(chunkSchema).min(2, 'Give at least two parts.');

export const packageSchema = z.object({
  title: prose.describe('What the package delivers, in a line.'),
  description: z.string().trim().nullable().default(null).describe('Background that every role is given.'),
  openQuestions: listField(prose)
    .default([])
    .describe('Undecided points. It cannot start while there is one.'),
  stopAfter: listField(textField).default([]).describe('Chunk keys or milestones after which you are asked.'),
  maxAttempts: countField
    .max(100)
    .default(3)
    .describe("The Developer's attempts at a chunk before you are asked."),
  maxParallel: countField.max(32).default(3).describe('Chunks at work at once.'),
  policies: z
    .object({
      assertiveSolving: z
        .boolean()
        .default(false)
        .describe('The Developer may fix small, local prerequisites.'),
      researchGating: z
        .boolean()
        .default(false)
        .describe('It gets one attempt to find a path when a mechanism is missing.'),
    })
    .prefault({})
    .describe('What the Developer may do without asking.'),
  budget: z
    .object({
      tokens: countField.nullable().default(null).describe('Tokens, of all roles together.'),
      costUsd: z.number().positive().nullable().default(null).describe('US dollars.'),
      time: durationField.nullable().default(null).describe('Time at work, such as 2h.'),
    })
    .prefault({})
    .describe('What it may spend before you are asked.'),
  chunks: z
    .array(chunkSchema)
    .max(MOST_CHUNKS)
    .refine((chunks) => chunks.length > 0, 'is empty. Give at least one chunk.')
    .describe('The queue of work.'),
});

export type ChunkDefinition = z.output<typeof chunkSchema>;

/** `budget.time` is in milliseconds. */
export type PackageDefinition = z.output<typeof packageSchema>;
export type PackageSettings = Omit<PackageDefinition, 'chunks'>;

/** Reads YAML or JSON. Whether it fits a project is for `packageFaults` to say. */
export function parsePackage(text: string): PackageDefinition {
  return parseUserFile(NAME, text, packageSchema);
}

/** The same for parsed JSON, such as a planner's reply. */
export function parsePackageValue(value: unknown): PackageDefinition {
  return parseUserValue(NAME, value, packageSchema);
}

export function parseChunk(text: string): ChunkDefinition {
  return parseUserFile('The chunk', text, chunkSchema);
}

export function parseChunks(text: string): ChunkDefinition[] {
  return parseUserFile('The chunks', text, chunksSchema);
}

/** The value that `parsePackageValue` reads back as the same definition. */
export function packageValue({ budget, ...definition }: PackageDefinition): Record<string, unknown> {
  return {
    ...definition,
    budget: { ...budget, time: budget.time === null ? null : formatDuration(budget.time, Infinity) },
  };
}

export function renderPackage(definition: PackageDefinition): string {
  const { chunks, ...settings } = packageValue(definition);
  return stringify({ ...settings, chunks }, (_, value: unknown) => value ?? undefined, {
    aliasDuplicateObjects: false,
  });
}

/** What is wrong with its graph, its stops and the checks that it names, each as a sentence. */
export function packageFaults({ chunks, stopAfter }: PackageDefinition, checks: readonly string[]): string[] {
  const nodes = chunks.map(({ key, dependsOn }) => ({ id: key, dependsOn }));
  const stops = [...new Set(chunks.flatMap(({ key, milestone }) => [key, milestone ?? key]))];
  const checkHint = (name: string): string =>
    checks.length > 0 ? suggestion(name, checks) : 'Add it to countersign.yml, or write `checks: []`.';
  return [
    ...dependencyFaults(nodes, 'chunk'),
    ...(chunks.length > MOST_CHUNKS ? [`A package holds at most ${MOST_CHUNKS} chunks. Make another.`] : []),
    ...stopAfter
      .filter((stop) => !stops.includes(stop))
      .map((stop) => `stopAfter names "${stop}", which is no chunk or milestone. ${suggestion(stop, stops)}`),
    ...chunks.flatMap((chunk) =>
      chunk.checks
        .filter((name) => !checks.includes(name))
        .map(
          (name) =>
            `The chunk "${chunk.key}" names the check "${name}", which the project does not have. ${checkHint(name)}`,
        ),
    ),
  ];
}

export function requireSoundPackage(definition: PackageDefinition, checks: readonly string[]): void {
  const faults = packageFaults(definition, checks);
  if (faults.length > 0) throw new CountersignError('BAD_INPUT', faults.slice(0, 10).join('\n'));
}

export function allowanceOf({ budget }: PackageSettings): Amounts {
  return { tokens: budget.tokens, costUsd: budget.costUsd, durationMs: budget.time };
}
