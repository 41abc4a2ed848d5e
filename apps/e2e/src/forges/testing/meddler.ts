import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** `next` passes the request on, and ends once the forge has answered. What is left out never happens. */
export type Meddle = (request: string, next: () => Promise<void>) => Promise<void>;

/** Stands between Countersign and a forge, so that a race or a crash can hit the very moment of a request. */
export async function startMeddler(forgeUrl: string, meddle: Meddle): Promise<{ url: string; stop(): void }> {
  const server = createServer(async (request, response) => {
    let answer;
    const next = async (): Promise<void> => {
      const sent = forward(forgeUrl + request.url, {
        method: request.method,
        headers: request.headers,
        agent: false,
      });
      const [reply] = await once(sent.end(await buffer(request)), 'response');
      answer = { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
    };
    await meddle(`${request.method} ${request.url}`, next).catch(() => undefined);
    if (answer) response.writeHead(answer.status, answer.headers).end(answer.body);
    else response.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}`,
    stop: () => server.close().closeAllConnections(),
  };
}
