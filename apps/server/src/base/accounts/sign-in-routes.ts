import { CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { stringifySetCookie } from 'cookie';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Authenticator, COOKIE_LIFETIME_MS } from '../../platform/auth/authenticator';
import { PUBLIC_ROUTE, refuse } from '../../platform/http/access';
import { clientAddress } from '../../platform/http/client-address';
import { sendError } from '../../platform/http/error.filter';
import { PublicErrors } from '../../platform/http/public-error';
import { ServerConfig } from '../../platform/server-config';
import { PeopleService } from './people.service';
import { TooManyAttempts } from './sign-in-limits';
import { SignInService } from './sign-in.service';

/** Anyone may call these, so they read little. */
const FORM = { ...PUBLIC_ROUTE, bodyLimit: 16_384 };
const WRONG = 'The name or the password is wrong. Try again, or ask an admin for a new link.';

/** What a browser calls before it has a cookie, and so before GraphQL is open to it. */
@Injectable()
export class SignInRoutes {
  constructor(
    private readonly config: ServerConfig,
    private readonly authenticator: Authenticator,
    private readonly errors: PublicErrors,
    private readonly people: PeopleService,
    private readonly signIn: SignInService,
  ) {}

  serve(app: FastifyInstance): void {
    void app.register((scope, _options, done) => {
      scope.setErrorHandler((error, request, reply) => {
        if (error instanceof TooManyAttempts)
          void refuse(reply.header('retry-after', error.retryAfterSeconds), 429, error.code, error.message);
        else sendError(this.errors, error, request, reply);
      });
      this.addRoutes(scope);
      done();
    });
  }

  private addRoutes(app: FastifyInstance): void {
    app.get<{ Querystring: Record<string, unknown> }>('/sign-in', PUBLIC_ROUTE, ({ query }, reply) =>
      this.followLink(query, reply),
    );
    app.get('/auth/status', PUBLIC_ROUTE, async () => ({ hasAccounts: await this.people.exist() }));
    app.post('/auth/sign-in', FORM, (request, reply) => this.checkPassword(request, reply));
    app.post('/auth/invitation', FORM, async ({ body }) => {
      const { name, role, passwordHash } = (await this.signIn.invitation(fields(body, 'code').code)).person;
      return { name, role, isReset: passwordHash !== null };
    });
    app.post('/auth/accept', FORM, async ({ body }, reply) => {
      const { code, password } = fields(body, 'code', 'password');
      return this.withCookie(reply, await this.signIn.withInvitation(code, password)).send({});
    });
    app.post('/auth/sign-out', FORM, async ({ headers }, reply) => {
      await this.signIn.signOut(this.authenticator.cookieOf(headers));
      return this.withCookie(reply, '', 0).send({});
    });
  }

  private async followLink(
    { code, next }: Record<string, unknown>,
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    const cookie = typeof code === 'string' ? await this.signIn.withLink(code) : null;
    if (cookie === null)
      return reply.code(401).send('This link is wrong or has expired. Run `countersign open` for a new one.');
    const isOwnPage = typeof next === 'string' && /^\/(?!\/)[\w\-./?=&%]*$/.test(next);
    return this.withCookie(reply, cookie).redirect(isOwnPage ? next : '/');
  }

  private async checkPassword(
    { body, headers, ip }: FastifyRequest,
    reply: FastifyReply,
  ): Promise<FastifyReply> {
    const { name, password } = fields(body, 'name', 'password');
    const address = clientAddress(ip, headers['x-forwarded-for'], this.config.proxy.trustedProxies);
    const cookie = await this.signIn.withPassword(name, password, address);
    return cookie === null ? refuse(reply, 401, 'FORBIDDEN', WRONG) : this.withCookie(reply, cookie).send({});
  }

  private withCookie(reply: FastifyReply, value: string, lifetimeMs = COOKIE_LIFETIME_MS): FastifyReply {
    const header = stringifySetCookie({
      name: this.authenticator.cookieName,
      value,
      httpOnly: true,
      secure: this.config.proxy.publicUrl?.startsWith('https:'),
      sameSite: 'strict',
      path: '/',
      maxAge: lifetimeMs / 1000,
    });
    return reply.header('set-cookie', header).header('cache-control', 'no-store');
  }
}

function fields<Name extends string>(body: unknown, ...names: [Name, ...Name[]]): Record<Name, string> {
  const parsed = z.record(z.enum(names), z.string()).safeParse(body);
  if (parsed.success) return parsed.data;
  throw new CountersignError('BAD_INPUT', `Send a JSON object with only these texts: ${names.join(', ')}.`);
}
