import type { ErrorCode } from '@countersign/core';
import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { refuse } from './access';
import { PublicErrors } from './public-error';

const HTTP_STATUS: Record<ErrorCode, number> = {
  BAD_INPUT: 400,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  STALE: 409,
  GATE_CLOSED: 409,
  LIMIT: 413,
  INTERNAL: 500,
  UNAVAILABLE: 503,
};

@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly errors: PublicErrors) {}

  catch(error: unknown, host: ArgumentsHost): void {
    // A resolver's error goes on to GraphQL's own formatter.
    if (host.getType() !== 'http') throw error;
    const http = host.switchToHttp();
    sendError(this.errors, error, http.getRequest<FastifyRequest>(), http.getResponse<FastifyReply>());
  }
}

/** Also for a route that Nest does not serve. */
export function sendError(
  errors: PublicErrors,
  error: unknown,
  { routeOptions }: FastifyRequest,
  reply: FastifyReply,
): void {
  const { code, message } = errors.from(error, routeOptions.url);
  void refuse(reply, HTTP_STATUS[code], code, message);
}
