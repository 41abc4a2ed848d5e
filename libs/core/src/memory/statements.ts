import { CountersignError } from '../errors';
import {
  DEFAULT_CONFIDENCE,
  hasExpired,
  type MemoryTraits,
  NO_PROJECT,
  type Place,
  type Statement,
  trustOf,
} from './memory';

const LONGEST_LABEL = 200;

/** Throws for a statement that cannot become a memory in this place. */
export function checkStatement(statement: Statement, place: Place, now: Date): void {
  const problem = problemOf(statement, place, now);
  if (problem) throw new CountersignError('BAD_INPUT', problem);
}

/** Equal for two ways of saying one fact: letter case, spacing and a final full stop do not count. */
export function identityOf({ text, scope, domain }: Statement, place: Place): string {
  const owner = scope === 'USER' ? null : scope === 'REPOSITORY' ? place.repositoryId : place.projectId;
  const wording = text
    .normalize('NFC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[.!。]$/, '');
  return JSON.stringify([scope, owner, domain?.toLowerCase() ?? null, wording]);
}

/** A less trusted source cannot lower, move or renew a fact by saying it again. */
export function outranks(known: MemoryTraits, statement: Statement, now: Date): boolean {
  return !hasExpired(known, now) && trustOf(known.source) > trustOf(statement.source);
}

/** The traits of a fact once it has been stated, perhaps not for the first time. */
export function traitsAfter(
  statement: Statement,
  place: Place,
  known: MemoryTraits | undefined,
  now: Date,
): MemoryTraits {
  const earlier = known && !hasExpired(known, now) ? known : undefined;
  const { projectId, repositoryId } = statement.scope === 'USER' ? NO_PROJECT : place;
  return {
    projectId,
    repositoryId,
    scope: statement.scope,
    source: statement.source,
    confidence:
      statement.confidence ??
      (earlier?.source === statement.source ? earlier.confidence : DEFAULT_CONFIDENCE),
    domain: statement.domain ?? null,
    // Said again with no end, it holds with no end.
    validUntil: statement.validUntil ?? null,
    conflictGroup: statement.conflictGroup ?? earlier?.conflictGroup ?? null,
    sourcePriority: statement.sourcePriority ?? earlier?.sourcePriority ?? 0,
  };
}

function problemOf(statement: Statement, place: Place, now: Date): string | undefined {
  const { text, scope, confidence, validUntil } = statement;
  if (text.trim() === '') return 'The text is empty. Write the fact to remember.';
  if (scope !== 'USER' && place.projectId === null) {
    return `A memory of ${scope.toLowerCase()} scope needs a project. Name one, or give it user scope.`;
  }
  if (confidence != null && !(confidence >= 0 && confidence <= 1)) {
    return `The confidence is ${confidence}. Give a number from 0 to 1.`;
  }
  if (validUntil && !(validUntil.getUTCFullYear() >= 1970 && validUntil.getUTCFullYear() <= 9999)) {
    return 'The expiry is not a date from 1970 to 9999. Write it like 2030-01-31.';
  }
  if (validUntil && hasExpired({ validUntil }, now)) {
    return `The expiry, ${validUntil.toISOString().slice(0, 10)}, has passed, so the memory would be deleted at once. Give a later one, or none.`;
  }
  const long = (['domain', 'conflictGroup'] as const).find(
    (label) => (statement[label]?.length ?? 0) > LONGEST_LABEL,
  );
  return long && `The ${long} is longer than ${LONGEST_LABEL} characters. Give a short name.`;
}
