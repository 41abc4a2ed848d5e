import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Description } from './description';
import { FakeRepository } from './fake-repository';
import type { HostingOptions, TestForge } from './hosted';

export interface Call {
  params: Record<string, string>;
  query: Record<string, string>;
  body: any;
  repository: FakeRepository;
  /** The page that was asked for, with a link to any next one. */
  page<T>(items: T[]): T[];
}

export class Answer {
  constructor(
    readonly status: number,
    readonly body: unknown,
    readonly headers: Record<string, string> = {},
  ) {}
}

/** By method and route, as the description spells it. Undefined is a 404. */
export type Routes = Record<string, (call: Call) => unknown>;

/** `after`: the request has its effect, and the answer is lost. */
type Fault = (request: string) => Answer | 'before' | 'after' | undefined;

/** What both fakes share: tokens, pages, ETags, faults, and holding every exchange to the descriptions. */
export abstract class FakeForge implements TestForge {
  abstract readonly kind: string;
  readonly token = 'a-token-of-the-fake-forge';
  readonly pageSize = 100;
  url = '';
  fault: Fault | undefined;
  readonly requests: { request: string; status: number }[] = [];
  /** Where an exchange departed from a description. */
  readonly departures: string[] = [];
  protected readonly repositories: FakeRepository[] = [];
  private readonly server = createServer((request, response) => void this.serve(request, response));

  protected abstract readonly routes: Routes;
  /** What its routes leave out of a path. */
  protected abstract readonly prefix: RegExp;
  /** The routes that the description lacks. They follow the forge's manual. */
  protected abstract readonly undescribed: RegExp;

  constructor(readonly descriptions: Description[]) {}

  protected abstract repositoryOf(params: Record<string, string>): FakeRepository | undefined;

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as { port: number }).port}`;
    return this;
  }

  async host(options: HostingOptions = {}, parent?: FakeRepository): Promise<FakeRepository> {
    const id = this.repositories.length + 1;
    const path = `${parent ? 'bot' : 'acme'}/shop-${id}`;
    this.repositories.push(new FakeRepository(id, path, `${this.url}/${path}`, options, parent));
    return this.repositories[id - 1];
  }

  async stop(): Promise<void> {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url, this.url);
    const name = `${request.method} ${url.pathname}`;
    const sent = await text(request).catch(() => '');
    const fault = this.fault?.(name);
    let answer = fault instanceof Answer ? fault : new Answer(401, { message: 'Bad credentials' });
    try {
      if (
        fault !== 'before' &&
        !(fault instanceof Answer) &&
        request.headers.authorization === `Bearer ${this.token}`
      )
        answer = this.answer(request.method, url, sent ? JSON.parse(sent) : undefined);
    } catch (error) {
      this.departures.push(`${name}: ${String(error)}`);
      answer = new Answer(500, { message: String(error) });
    }
    if (typeof fault === 'string') return void response.destroy();

    const body = typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body);
    const etag = `W/"${createHash('sha1').update(body).digest('hex')}"`;
    const isCacheable = request.method === 'GET' && answer.status === 200;
    const status = isCacheable && request.headers['if-none-match'] === etag ? 304 : answer.status;
    this.requests.push({ request: name, status });
    response.writeHead(status, { ...(status !== 304 && answer.headers), ...(isCacheable && { etag }) });
    response.end(status === 304 ? undefined : body);
  }

  private answer(method: string, url: URL, body: unknown): Answer {
    const query = Object.fromEntries(url.searchParams);
    for (const [key, handler] of Object.entries(this.routes)) {
      const [wanted, route] = key.split(' ');
      const pattern = new RegExp(`^${route.replace(/\{(\w+)\}/g, (_, name) => `(?<${name}>[^/]+)`)}$`);
      const match = wanted === method && pattern.exec(url.pathname.replace(this.prefix, ''));
      if (!match) continue;
      const params = Object.fromEntries(
        Object.entries(match.groups ?? {}).map(([name, value]) => [name, decodeURIComponent(value)]),
      );
      const headers = {};
      const page = <T>(items: T[]): T[] => {
        const [size, number] = [
          Math.min(Number(query['per_page'] ?? 20), this.pageSize),
          Number(query['page'] ?? 1),
        ];
        const next = new URL(url);
        next.searchParams.set('page', String(number + 1));
        if (items.length > size * number) headers['link'] = `<${next.href}>; rel="next"`;
        return items.slice(size * (number - 1), size * number);
      };
      const repository = this.repositoryOf(params);
      const result =
        match.groups && !repository ? undefined : handler({ params, query, body, repository, page });
      if (result === undefined) break;
      const {
        status,
        body: reply,
        headers: own,
      } = result instanceof Answer ? result : new Answer(method === 'POST' ? 201 : 200, result);
      const exchange = { method, route, query: Object.keys(query), body, status, reply };
      const held = this.undescribed.test(route)
        ? []
        : this.descriptions.map((description) => description.hold(exchange));
      return new Answer(status, held[0] ?? reply, { ...headers, ...own });
    }
    return new Answer(404, { message: 'Not Found' });
  }
}
