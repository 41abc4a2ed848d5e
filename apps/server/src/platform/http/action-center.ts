import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { refuse } from './access';

const API_PATH = /^\/(graphql|socket\.io|mcp|metrics)\b/;
const HASHED_FILE = /-[\w-]{8}\.\w+$/;

function isPage(request: FastifyRequest): boolean {
  return !API_PATH.test(request.url);
}

/** Serves the built UI. A path that names no file is one of its views, and gets index.html. */
export async function serveActionCenter(app: FastifyInstance, webRoot: string): Promise<void> {
  await app.register(fastifyStatic, { root: webRoot, serve: false, suppressWarning: true });
  app.get<{ Params: { '*': string } }>('/*', { config: { isPublic: isPage } }, (request, reply) => {
    if (!isPage(request))
      return refuse(reply, 404, 'NOT_FOUND', 'Nothing is served here. The API is at /graphql.');
    const path = request.params['*'];
    const file = /\.\w+$/.test(path) ? path : 'index.html';
    const caching = HASHED_FILE.test(file) ? 'public, max-age=31536000, immutable' : 'no-cache';
    return reply.header('cache-control', caching).sendFile(file, { cacheControl: false });
  });
}
