import type { WorkScope } from '../../base/sessions/work-scope';
import type { Actor } from '../../platform/auth/actor';

export type Access = 'read' | 'write';

/** How far an agent's token reaches. */
export type Reach =
  /** An agent that Countersign started: its own session, if it has one, and nothing else. */
  | { kind: 'turn'; scope: WorkScope; turnId: string | null; mayAsk: boolean; access: Access }
  /** An agent in the user's terminal. Null is any project: the operator's token, used at /mcp. */
  | { kind: 'project'; projectId: string | null; access: Access };

export class AgentActor implements Actor {
  readonly kind = 'agent';

  constructor(
    readonly name: string,
    readonly reach: Reach,
    readonly personId?: string,
  ) {}
}

/** Whoever makes a token chooses the agent's name, so the journal adds who that was. */
export function nameOnBehalf(agent: string, { name, personId }: Actor): string {
  return personId === undefined ? agent : `${agent} (for ${name})`;
}
