import type { FastifyInstance } from 'fastify';
import type { Database } from '../database/database';
import type { Drain } from '../team/drain';
import { PUBLIC_ROUTE } from './access';

export function serveHealth(app: FastifyInstance, database: Database, drain: Drain): void {
  app.get('/health', PUBLIC_ROUTE, async (_request, reply) => {
    if (drain.isUnderWay) return reply.code(503).send({ status: 'It is stopping.' });
    try {
      await database.query('SELECT 1');
      return { status: 'ok' };
    } catch {
      return reply.code(503).send({ status: 'PostgreSQL does not answer. Run `countersign doctor`.' });
    }
  });
}
