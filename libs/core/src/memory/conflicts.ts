import { hasExpired, holdsIn, MEMORY_SCOPES, type Place, type RankedMemory, trustOf } from './memory';

/**
 * The members of one conflict group that compete in a place. The first is live, and each supersedes the next.
 * Supersession is never stored, so no expiry or deletion can leave a chain broken.
 */
export function conflictChain<Member extends RankedMemory>(
  group: Iterable<Member>,
  place: Place,
  now: Date,
): Member[] {
  return [...group].filter((member) => holdsIn(member, place) && !hasExpired(member, now)).sort(byPrecedence);
}

/** Null for a memory that is live, or that does not compete in this place. */
export function supersederOf<Member extends RankedMemory>(
  id: string,
  group: Iterable<Member>,
  place: Place,
  now: Date,
): Member | null {
  const chain = conflictChain(group, place, now);
  return chain[chain.findIndex((member) => member.id === id) - 1] ?? null;
}

/** The members that are live without the removed ones, in a place where one of those was live. */
export function revivedBy<Member extends RankedMemory>(
  removed: readonly Member[],
  remaining: readonly Member[],
  now: Date,
): Member[] {
  const everyone = [...removed, ...remaining];
  const places = new Map(everyone.map((member) => [member.projectId, member]));
  const revived = new Set<Member>();
  for (const place of places.values()) {
    const [before] = conflictChain(everyone, place, now);
    const [after] = conflictChain(remaining, place, now);
    if (after && after !== before) revived.add(after);
  }
  return [...revived];
}

function byPrecedence(a: RankedMemory, b: RankedMemory): number {
  return (
    MEMORY_SCOPES.indexOf(b.scope) - MEMORY_SCOPES.indexOf(a.scope) ||
    b.sourcePriority - a.sourcePriority ||
    trustOf(b.source) - trustOf(a.source) ||
    b.position - a.position
  );
}
