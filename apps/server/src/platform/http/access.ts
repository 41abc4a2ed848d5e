import type { ErrorCode } from '@countersign/core';
import { stringifySetCookie } from 'cookie';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { actAs, SYSTEM, type Actor } from '../auth/actor';
import { COOKIE_LIFETIME_MS, type Authenticator } from '../auth/authenticator';
import { PEOPLE_ONLY } from '../auth/for-agents';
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
    actors.set(request, actor);
    return undefined;
  });

  app.addHook('preHandler', (request, _reply, done) => {
    actAs(actors.get(request) ?? SYSTEM, done);
  });
}

export function serveSignIn(app: FastifyInstance, authenticator: Authenticator): void {
  app.get<{ Querystring: Record<string, unknown> }>('/sign-in', PUBLIC_ROUTE, (request, reply) => {
    const { code, next } = request.query;
    const cookie = typeof code === 'string' ? authenticator.redeem(code) : null;
    if (cookie === null) {
      return reply.code(401).send('This link is wrong or has expired. Run `countersign open` for a new one.');
    }
    const header = stringifySetCookie({
      name: authenticator.cookieName,
      value: cookie,
      httpOnly: true,
      sameSite: 'strict',
      path: '/',
      maxAge: COOKIE_LIFETIME_MS / 1000,
    });
    const isOwnPage = typeof next === 'string' && /^\/(?!\/)[\w\-./?=&%]*$/.test(next);
    return reply.header('set-cookie', header).redirect(isOwnPage ? next : '/');
  });
}
