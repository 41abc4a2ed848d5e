import type { ErrorCode } from '@countersign/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { actAs, SYSTEM, type Actor } from '../auth/actor';
import type { Authenticator } from '../auth/authenticator';
import { PEOPLE_ONLY } from '../auth/for-agents';
import { missingRole } from '../auth/needs';
import { foreignRequest, SIGN_IN_NEEDED } from '../auth/request-origin';
import type { ServerConfig } from '../server-config';
import { SECURITY_HEADERS } from './security-headers';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Every route needs credentials unless it says otherwise here. */
    isPublic?: (request: FastifyRequest) => boolean;
  }
}

export const PUBLIC_ROUTE = { config: { isPublic: (): boolean => true } };

/** Behind these, each call is checked. Any other route is closed to agents, also one that Nest does not serve. */
const AGENT_ROUTES = ['/graphql', '/mcp'];

export function refuse(reply: FastifyReply, status: number, code: ErrorCode, message: string): FastifyReply {
  return reply.code(status).send({ errors: [{ message, extensions: { code } }] });
}

/** GraphQL judges each field by itself. */
function mayWrite({ method, routeOptions }: FastifyRequest): boolean {
  return method !== 'GET' && method !== 'HEAD' && routeOptions.url !== '/graphql';
}

/** Checks Host, Origin and credentials before a body is read, and runs each handler as its caller. */
export function guardRoutes(app: FastifyInstance, config: ServerConfig, authenticator: Authenticator): void {
  const actors = new WeakMap<FastifyRequest, Actor>();

  app.addHook('onRequest', async (request, reply) => {
    reply.headers(SECURITY_HEADERS);
    const foreign = foreignRequest(request.headers, config);
    if (foreign) return refuse(reply, 403, 'FORBIDDEN', foreign);
    if (request.routeOptions.config.isPublic?.(request)) return undefined;
    const actor = await authenticator.identify(request.headers);
    if (!actor) return refuse(reply.header('www-authenticate', 'Bearer'), 401, 'FORBIDDEN', SIGN_IN_NEEDED);
    if (actor.kind === 'agent' && !AGENT_ROUTES.includes(request.routeOptions.url ?? '')) {
      return refuse(reply, 403, 'FORBIDDEN', PEOPLE_ONLY);
    }
    const missing = actor.kind === 'person' && mayWrite(request) ? missingRole(actor, 'APPROVER') : null;
    if (missing !== null) return refuse(reply, 403, 'FORBIDDEN', missing);
    actors.set(request, actor);
    return undefined;
  });

  app.addHook('preHandler', (request, _reply, done) => {
    actAs(actors.get(request) ?? SYSTEM, done);
  });
}
