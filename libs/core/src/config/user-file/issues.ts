import type { z } from 'zod';
import { isRecord } from '../../text/map-strings';
import { nearest } from '../../text/nearest';
import { listOf } from '../../text/wording';
import { fold } from './schema-shape';
import type { Path, Problem } from './source';

const KINDS: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'a set of "key: value" entries',
  record: 'a set of "name: value" entries',
};

/** The next step for a word that is not among `known`. */
export function suggestion(word: string, known: readonly string[]): string {
  if (/[“”‘’]/.test(word)) return 'Replace the curly quotes with straight ones.';
  const match = nearest(word, known);
  if (match) return `Did you mean "${match}"?`;
  return known.length > 0 ? `Choose from ${listOf(known, 15)}.` : 'Remove it.';
}

/** Words zod's issue for a user. It quotes no free text, which could be a secret. */
export function problemsOf(issue: z.core.$ZodIssue, typedRoot: unknown, base: Path = []): Problem[] {
  const fullPath = [...base, ...issue.path];
  if (issue.code === 'invalid_union') {
    const meant = issue.errors.find(
      (issues) => !issues.some((one) => one.code === 'invalid_type' && !one.path.length),
    );
    if (meant) return meant.flatMap((inner) => problemsOf(inner, typedRoot, fullPath));
  }
  const { path, value } = asTyped(typedRoot, fullPath);
  return [{ path, message: describe(issue, value) }];
}

function describe(issue: z.core.$ZodIssue, value: unknown): string {
  const isMissing = value === undefined || value === null;
  switch (issue.code) {
    case 'invalid_type':
      return wrongKind([issue.expected], value);
    case 'invalid_value':
      return wrongWord(issue.values, value);
    case 'invalid_union': {
      if ('options' in issue && issue.options) return wrongWord(issue.options, value);
      const kinds = issue.errors
        .flat()
        .flatMap((inner) => (inner.code === 'invalid_type' ? [inner.expected] : []));
      return kinds.length > 0 ? wrongKind(kinds, value) : `is not valid: ${issue.message}.`;
    }
    case 'custom':
      return issue.message;
    default:
      return isMissing ? 'is missing. Add it.' : `is not valid. ${issue.message.replace(/\.?$/, '.')}`;
  }
}

function wrongKind(expected: readonly string[], value: unknown): string {
  const kinds = expected.map((kind) => KINDS[kind] ?? kind).join(' or ');
  return value === undefined || value === null ? `is missing. Give it ${kinds}.` : `must be ${kinds}.`;
}

function wrongWord(allowed: readonly unknown[], value: unknown): string {
  const words = allowed.map(String);
  if (typeof value !== 'string') return `must be one of ${listOf(words, 15)}.`;
  return `is not a known value. ${suggestion(value, words)}`;
}

/** Follows a path in the schema's spelling through the data as it was typed. */
function asTyped(root: unknown, schemaPath: Path): { path: Path; value: unknown } {
  const path: PropertyKey[] = [];
  let value = root;
  for (const step of schemaPath) {
    if (isRecord(value)) {
      const name = String(step);
      const key = Object.hasOwn(value, name)
        ? name
        : Object.keys(value).find((one) => fold(one) === fold(name));
      path.push(key ?? name);
      value = key === undefined ? undefined : value[key];
    } else {
      path.push(step);
      value = Array.isArray(value) ? value[Number(step)] : undefined;
    }
  }
  return { path, value };
}
