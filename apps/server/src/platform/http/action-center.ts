import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { refuse } from './access';
import { contentSecurityPolicy } from './security-headers';

const API_PATH = /^\/(graphql|socket\.io|mcp|metrics)\b/;
/** Where the build puts its files. Any deeper path is a view, even when it ends like a file, as a chunk's key may. */
const BUILT_FILE = /^(?:media\/)?[^/]+\.\w+$/;
const HASHED_FILE = /-[\w-]{8}\.\w+$/;
/** Stands in index.html wherever the nonce belongs. */
const NONCE_MARK = '__STYLE_NONCE__';

function isPage(request: FastifyRequest): boolean {
  return !API_PATH.test(request.url);
}

/** Serves the built UI. A path that names no file is one of its views, and gets index.html. */
export async function serveActionCenter(app: FastifyInstance, webRoot: string): Promise<void> {
  await app.register(fastifyStatic, {
    root: webRoot,
    serve: false,
    preCompressed: true,
    suppressWarning: true,
  });
  app.get<{ Params: { '*': string } }>('/*', { config: { isPublic: isPage } }, (request, reply) => {
    if (!isPage(request))
      return refuse(reply, 404, 'NOT_FOUND', 'Nothing is served here. The API is at /graphql.');
    const file = request.params['*'];
    if (!BUILT_FILE.test(file) || file === 'index.html') return sendPage(reply, webRoot);
    const caching = HASHED_FILE.test(file) ? 'public, max-age=31536000, immutable' : 'no-cache';
    return reply.header('cache-control', caching).sendFile(file, { cacheControl: false });
  });
}

/** Never cached, because each answer has a nonce of its own. */
async function sendPage(reply: FastifyReply, webRoot: string): Promise<FastifyReply> {
  const page = await readFile(join(webRoot, 'index.html'), 'utf8').catch(() => undefined);
  if (page === undefined)
    return refuse(reply, 404, 'NOT_FOUND', 'The Action Center has not been built. Run `npm run build`.');
  const nonce = randomBytes(16).toString('base64');
  return reply
    .type('text/html; charset=utf-8')
    .headers({ 'cache-control': 'no-store', 'content-security-policy': contentSecurityPolicy(nonce) })
    .send(page.replaceAll(NONCE_MARK, nonce));
}
