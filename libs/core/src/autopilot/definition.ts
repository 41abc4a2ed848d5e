import { stringify } from 'yaml';
import { z } from 'zod';
import { countField, durationField, textField } from '../config/fields';
import { suggestion } from '../config/user-file/issues';
import { parseUserFile, parseUserValue } from '../config/user-file/parse-user-file';
import { CountersignError } from '../errors';
import { dependencyFaults } from '../runs/graph';

const MOST_CHUNKS = 200;
const NAME = 'The work package';

const prose = z.string().trim().min(1, 'Fill it in.');

/** One item may stand in for a list of one. */
function listField(item: z.ZodType<string>): z.ZodType<string[]> {
  return z.union([z.array(item), item]).transform((value) => [...new Set([value].flat())]);
}

const chunkSchema = z.object({
  key: textField.refine(
    (key) => /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,59}$/u.test(key),
    'must be one short word of letters, digits, dots, dashes or underscores, such as "api".',
  ),
  milestone: textField.nullable().default(null),
  goal: prose,
  outOfScope: listField(prose),
  acceptance: listField(prose).refine(
    (criteria) => criteria.length > 0,
    'is empty. Give at least one criterion that QA can verify.',
  ),
  testImpact: prose,
  checks: listField(textField),
  likelyFiles: listField(textField).default([]),
  generatedFiles: listField(textField).default([]),
  dependsOn: listField(textField).default([]),
});

const packageSchema = z.object({
  title: prose,
  description: z.string().trim().nullable().default(null),
  openQuestions: listField(prose).default([]),
  stopAfter: listField(textField).default([]),
  maxAttempts: countField.max(100).default(3),
  maxParallel: countField.max(32).default(3),
  policies: z
    .object({ assertiveSolving: z.boolean().default(false), researchGating: z.boolean().default(false) })
    .prefault({}),
  budget: z
    .object({
      tokens: countField.nullable().default(null),
      costUsd: z.number().positive().nullable().default(null),
      time: durationField.nullable().default(null),
    })
    .prefault({}),
  chunks: z
    .array(chunkSchema)
    .max(MOST_CHUNKS)
    .refine((chunks) => chunks.length > 0, 'is empty. Give at least one chunk.'),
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
  return parseUserFile('The chunks', text, z.array(chunkSchema).min(2, 'Give at least two parts.'));
}

/** The value that `parsePackageValue` reads back as the same definition. */
export function packageValue({ budget, ...definition }: PackageDefinition): Record<string, unknown> {
  return { ...definition, budget: { ...budget, time: budget.time === null ? null : `${budget.time}ms` } };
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
