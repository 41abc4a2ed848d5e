import { Reflector } from '@nestjs/core';

/**
 * What an agent's call is about, which must be its token's own.
 * - `read-session`, `note-session`, `change-session`: the session in `id` or `input.sessionId`.
 * - `start-session`: the project in `input.projectId`.
 * - `checked-within`: nothing that the guard can see. For a field that leads nowhere outside its parent, and
 *   for a route that checks each call itself.
 */
export type AgentUse =
  'read-session' | 'note-session' | 'change-session' | 'start-session' | 'checked-within';

/** Opens a query, mutation, field resolver or route to agents. Without it, they are refused. */
export const ForAgents = Reflector.createDecorator<AgentUse>();

export const PEOPLE_ONLY =
  'Only a person can do this, and the token is an agent’s. Use the tools at /mcp, and ask the operator for the rest.';
