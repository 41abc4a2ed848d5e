import type { FastifyInstance } from 'fastify';
import type { Database } from '../database/database';
import { PUBLIC_ROUTE } from './access';

export function serveHealth(app: FastifyInstance, database: Database): void {
  app.get('/health', PUBLIC_ROUTE, async (_request, reply) => {
    try {
      await database.query('SELECT 1');
      return { status: 'ok' };
    } catch {
      return reply.code(503).send({ status: 'PostgreSQL does not answer. Run `countersign doctor`.' });
    }
  });
}
