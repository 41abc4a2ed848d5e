import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as textOf } from 'node:stream/consumers';
import { anthropic } from './anthropic';
import { chat } from './chat';
import { google } from './google';
import { openai } from './openai';
import type { HttpError, Received, Reply, Wire } from './wire';

export type Answer = string | Reply | HttpError;

const WIRES = [anthropic, openai, google, chat];

/** A model server on loopback that speaks four APIs, and refuses what each provider documents that it refuses. */
export class StrictProvider {
  readonly requests: Received[] = [];
  /** What it refused by a provider's rules. */
  readonly refusals: string[] = [];
  /** Given in order. After them, `respond` is asked. */
  readonly queue: Answer[] = [];
  respond: (request: Received) => Answer | Promise<Answer> = () => ({
    status: 500,
    message: 'Nothing is scripted',
  });
  contextTokens = Infinity;
  /** Off for another's program, whose requests are not on trial. */
  enforces = true;
  private readonly server = createServer((request, response) => void this.serve(request, response));

  static async start(): Promise<StrictProvider> {
    const provider = new StrictProvider();
    await once(provider.server.listen(0, '127.0.0.1'), 'listening');
    return provider;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** An entry for `models` in config.yml. */
  settings(provider: string, model = provider === 'google' ? 'gemini-3-pro' : 'small') {
    return { provider, model, baseUrl: `${this.url}/v1`, apiKeyEnv: 'MOCK_MODEL_KEY' };
  }

  async stop(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url, headers } = incoming;
    const sent = await textOf(incoming);
    const wire = WIRES.find(({ path }) => path.test(url));
    if (!wire) return void response.writeHead(404).end();
    const body = JSON.parse(sent);
    const request = { ...wire.read(body, url), body, headers };
    const input = Math.ceil(sent.length / 4);
    const refusal = this.refusal(wire, request, input);
    if (refusal) this.refusals.push(refusal.message);
    else this.requests.push(request);
    const answer = refusal ?? this.queue.shift() ?? (await this.respond(request));
    if (typeof answer === 'object' && 'status' in answer) {
      response.writeHead(answer.status, { 'content-type': 'application/json', ...answer.headers });
      return void response.end(JSON.stringify(wire.error(answer)));
    }
    const reply = typeof answer === 'string' ? { text: answer } : answer;
    const { content, end } = wire.events(
      reply,
      { input, output: 10, cacheRead: 0, cacheWrite: 0, ...reply.usage },
      request,
    );
    const events = reply.ending === 'broken' ? content : [...content, ...end];
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(asEvent).join(''));
  }

  private refusal(wire: Wire, request: Received, tokens: number): HttpError | null {
    if (!this.enforces) return null;
    if (!wire.key(request.headers)) return { status: 401, message: 'No API key was given.' };
    const [message] = wire.faults(request);
    if (message) return { status: 400, message };
    return tokens > this.contextTokens ? { status: 400, ...wire.tooLong(tokens, this.contextTokens) } : null;
  }
}

function asEvent(event): string {
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
}
