import { z } from 'zod';
import { CountersignError } from '../../errors';
import { isNestedTooDeeply } from '../../text/nesting';
import { plural, truncate } from '../../text/wording';
import { problemsOf } from './issues';
import { Normaliser } from './normaliser';
import { unwrap } from './schema-shape';
import type { Path, Problem, Source } from './source';
import { tooDeep } from './yaml-limits';
import { readYaml } from './yaml-source';

const PROBLEMS_SHOWN = 5;

/**
 * The one reader for YAML and JSON that users type. It forgives what has one meaning, such as `setup_inputs`
 * for `setupInputs`, and throws BAD_INPUT with the line for all else. The message of a refinement follows the
 * key's name, so word it like "must be a relative path."
 */
export function parseUserFile<T>(fileName: string, text: string, schema: z.ZodType<T>): T {
  return parseSource(fileName, readYaml(fileName, text), schema);
}

/** The same for JSON that is already parsed. */
export function parseUserValue<T>(name: string, value: unknown, schema: z.ZodType<T>): T {
  if (isNestedTooDeeply(value)) throw tooDeep(name);
  return parseSource(name, { value, lineOf: () => undefined, spellingOf: () => undefined }, schema);
}

function parseSource<T>(name: string, source: Source, schema: z.ZodType<T>): T {
  const value = source.value ?? (unwrap(schema) instanceof z.ZodArray ? [] : {});
  const normaliser = new Normaliser(source);
  const normalised = normaliser.normalise(schema, value, []);
  // A misspelt key would also show up as a missing one, so these are reported alone.
  if (normaliser.problems.length > 0) throw refusal(name, source, normaliser.problems);
  const result = schema.safeParse(normalised);
  if (result.success) return result.data;
  throw refusal(
    name,
    source,
    result.error.issues.flatMap((issue) => problemsOf(issue, value)),
  );
}

function refusal(name: string, source: Source, problems: readonly Problem[]): CountersignError {
  const lines = problems.slice(0, PROBLEMS_SHOWN).map(({ path, message }) => {
    const line = source.lineOf(path);
    return `${name}${line === undefined ? '' : `, line ${line}`}: ${subjectOf(path)} ${message}`;
  });
  const hidden = problems.length - lines.length;
  if (hidden > 0) lines.push(`And ${plural(hidden, 'more problem')}.`);
  return new CountersignError('BAD_INPUT', lines.join('\n'));
}

function subjectOf(path: Path): string {
  if (path.length === 0) return 'The content';
  const steps = path.map((step) =>
    typeof step === 'number' ? `[${step}]` : `.${truncate(String(step), 60)}`,
  );
  return `"${steps.join('').replace(/^\./, '')}"`;
}
