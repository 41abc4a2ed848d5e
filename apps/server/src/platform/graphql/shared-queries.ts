import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { getOperationAST, OperationTypeNode, parse } from 'graphql';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { actAs, currentActor, type Actor } from '../auth/actor';
import { withBatchedReads } from '../database/batched-reads';
import { Coalescer } from '../coalescer';
import { MOST_TOKENS } from './query-limits';

const KNOWN_DOCUMENTS_LENGTH = 2_000_000;

const bodySchema = z.object({
  query: z.string(),
  operationName: z.string().nullish(),
  variables: z.unknown().optional(),
});

type Handler = (request: FastifyRequest, reply: FastifyReply) => Promise<unknown>;

interface Answer {
  status: number;
  json: string;
  /** Whether all that the query read of its caller is the same for this one. */
  holdsFor(actor: Actor): boolean;
}

const queryDocuments = new LRUCache<string, boolean>({
  maxSize: KNOWN_DOCUMENTS_LENGTH,
  sizeCalculation: (_, key) => key.length,
});

/**
 * Batches the reads of each GraphQL query. And as an invalidation has every watcher ask the same thing at once,
 * identical queries share an execution: always one that begins after they have arrived.
 */
export function shareQueries(app: FastifyInstance): void {
  const executions = new Coalescer<Answer>();

  async function answer(key: string, execute: () => Promise<Answer>): Promise<Answer> {
    const actor = currentActor();
    // What an agent may see depends on its token.
    if (actor.kind !== 'person') return execute();
    const shared = await executions.run(key, execute);
    return shared.holdsFor(actor) ? shared : execute();
  }

  app.addHook('onRoute', (route) => {
    if (route.url !== '/graphql' || route.method !== 'POST') return;
    const handler = route.handler as Handler;
    route.handler = async (request, reply) => {
      const body = bodySchema.safeParse(request.body).data;
      if (!body || !isQuery(body)) return handler(request, reply);
      const key = JSON.stringify([request.headers.host, body]);
      const { status, json } = await answer(key, () => execute(handler, request, reply));
      return reply.code(status).type('application/json; charset=utf-8').send(json);
    };
  });
}

async function execute(handler: Handler, request: FastifyRequest, reply: FastifyReply): Promise<Answer> {
  const caller = currentActor();
  const read = new Set<string | symbol>();
  const watched = new Proxy(caller, {
    get(target, property): unknown {
      read.add(property);
      return Reflect.get(target, property);
    },
  });
  const result = await actAs(watched, () => withBatchedReads(() => handler(request, reply)));
  return {
    status: reply.statusCode,
    json: JSON.stringify(result),
    holdsFor: (actor) => [...read].every((key) => Reflect.get(actor, key) === Reflect.get(caller, key)),
  };
}

function isQuery({ query, operationName }: z.output<typeof bodySchema>): boolean {
  const key = JSON.stringify([operationName, query]);
  let isOne = queryDocuments.get(key);
  if (isOne === undefined) {
    try {
      isOne =
        getOperationAST(parse(query, { maxLexicalTokens: MOST_TOKENS }), operationName)?.operation ===
        OperationTypeNode.QUERY;
    } catch {
      // The handler says what is wrong with it.
      isOne = false;
    }
    queryDocuments.set(key, isOne);
  }
  return isOne;
}
