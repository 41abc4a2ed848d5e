import { DEEPEST_NESTING, isNestedTooDeeply } from '@countersign/core';
import type { FastifyInstance } from 'fastify';
import { refuse } from './access';

/** All that reads a body recurses, so depth is refused once, for every route. */
export function limitNesting(app: FastifyInstance): void {
  app.addHook('preValidation', async ({ body }, reply) => {
    if (Buffer.isBuffer(body) || !isNestedTooDeeply(body)) return;
    await refuse(
      reply,
      413,
      'LIMIT',
      `The request's JSON is nested more than ${DEEPEST_NESTING} levels deep. Flatten it.`,
    );
  });
}
