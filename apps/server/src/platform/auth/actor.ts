import type { PersonRole } from '@countersign/core';
import { AsyncLocalStorage } from 'node:async_hooks';

/** Who is acting. The journal records it. */
export interface Actor {
  kind: 'person' | 'agent' | 'system';
  name: string;
  /** What a person may do through the API. */
  role?: PersonRole;
  /** The account of the person, or of the one that an agent acts for. Rules go by this, and never by the name. */
  personId?: string;
  /** The token or cookie that the person came with. */
  credentialId?: string;
}

export const OPERATOR: Actor = { kind: 'person', name: 'Operator', role: 'ADMIN' };
export const SYSTEM: Actor = { kind: 'system', name: 'Countersign' };

const storage = new AsyncLocalStorage<Actor>();

export function actAs<T>(actor: Actor, work: () => T): T {
  return storage.run(actor, work);
}

export function currentActor(): Actor {
  return storage.getStore() ?? SYSTEM;
}
