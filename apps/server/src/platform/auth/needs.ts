import { CountersignError, PERSON_ROLE_WORDS, roleCovers, type PersonRole } from '@countersign/core';
import { Reflector } from '@nestjs/core';
import type { Actor } from './actor';

/**
 * The least role that may call a query, mutation, field resolver or route. Without it, a mutation and a route
 * other than GET need APPROVER, and whatever only reads needs VIEWER.
 */
export const Needs = Reflector.createDecorator<PersonRole>();

/** Why the person may not, or null when they may. */
export function missingRole({ role }: Actor, needed: PersonRole): string | null {
  if (roleCovers(role, needed)) return null;
  return `Only ${PERSON_ROLE_WORDS[needed]} can do this, and you are ${PERSON_ROLE_WORDS[role ?? 'VIEWER']}. Ask ${PERSON_ROLE_WORDS[needed]} to do it, or an admin to change your role.`;
}

export function requireRole(actor: Actor, needed: PersonRole): void {
  const reason = missingRole(actor, needed);
  if (reason !== null) throw new CountersignError('FORBIDDEN', reason);
}
