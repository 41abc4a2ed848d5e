/** Each may do all that those before it may. */
export const PERSON_ROLES = ['VIEWER', 'APPROVER', 'ADMIN'] as const;

export type PersonRole = (typeof PERSON_ROLES)[number];

export const PERSON_ROLE_WORDS: Record<PersonRole, string> = {
  VIEWER: 'a viewer',
  APPROVER: 'an approver',
  ADMIN: 'an admin',
};

export function roleCovers(held: PersonRole | undefined, needed: PersonRole): boolean {
  return held !== undefined && PERSON_ROLES.indexOf(held) >= PERSON_ROLES.indexOf(needed);
}
