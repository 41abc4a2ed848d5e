import { AsyncLocalStorage } from 'node:async_hooks';

/** Who is acting. The journal records it. */
export interface Actor {
  kind: 'person' | 'agent' | 'system';
  name: string;
}

export const OPERATOR: Actor = { kind: 'person', name: 'Operator' };
export const SYSTEM: Actor = { kind: 'system', name: 'Countersign' };

const storage = new AsyncLocalStorage<Actor>();

export function actAs<T>(actor: Actor, work: () => T): T {
  return storage.run(actor, work);
}

export function currentActor(): Actor {
  return storage.getStore() ?? SYSTEM;
}
