import { CountersignError, formatDuration, messageOf, truncate } from '@countersign/core';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';

const TIMEOUT_MS = 30_000;
const USUAL_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 3_600_000;
/** The share of a rate limit that is left for whatever else uses the token. */
const RESERVE = 0.02;
const MOST_PAGES = 100;
const LOG_TAIL = 64 * 1024;
const CACHED_BYTES = 16 * 1024 * 1024;

export type Query = Record<string, string | number>;

/** `status` is 0 when there was no answer. UNAVAILABLE means that the same request may work later. */
export class ForgeError extends CountersignError {
  constructor(
    readonly status: number,
    /** The forge's own words. */
    readonly reason: string,
    message: string,
    code: 'UNAVAILABLE' | 'CONFLICT' = 'UNAVAILABLE',
  ) {
    super(code, message);
  }
}

/** For `catch`: these statuses are an answer, and no failure. */
export function onStatus<T>(
  statuses: readonly number[],
  answer: (error: ForgeError) => T,
): (error: unknown) => T {
  return (error) => {
    if (error instanceof ForgeError && statuses.includes(error.status)) return answer(error);
    throw error;
  };
}

export interface Credentials {
  token(): Promise<string>;
  /** Drops a token that was refused, and says how to get a good one. */
  reject(): string;
}

interface Reply {
  text: string;
  headers: Headers;
}

const reasonSchema = z.object({
  message: z.unknown().optional(),
  error: z.unknown().optional(),
  errors: z.unknown().optional(),
});

/** A forge's REST API. It asks conditionally, follows pages, and is silent while a rate limit lasts. */
export class ForgeHttp {
  private readonly host: string;
  private readonly cache = new LRUCache<string, Reply>({
    maxSize: CACHED_BYTES,
    sizeCalculation: ({ text }) => text.length + 1024,
  });
  private pausedUntil = 0;

  constructor(
    private readonly root: string,
    private readonly credentials: Credentials,
    private readonly pageSize: Query,
  ) {
    this.host = new URL(root).host;
  }

  async get<T>(schema: z.ZodType<T>, path: string, query: Query = {}): Promise<T> {
    return this.parse(schema, await this.read(this.urlOf(path, query)));
  }

  /** `untilEmpty` is for a list whose headers do not say whether more follows. */
  async list<T>(
    schema: z.ZodType<T[]>,
    path: string,
    query: Query = {},
    { untilEmpty = false } = {},
  ): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; page <= MOST_PAGES; page++) {
      const url = this.urlOf(path, { ...query, ...this.pageSize, page });
      const reply = await this.read(url);
      const found = this.parse(schema, reply);
      items.push(...found);
      if (found.length > 0 && (untilEmpty || hasMore(reply.headers, items.length))) continue;
      // A full page stays the same when it gains a next one, so a 304 would hide that.
      if (Object.values(this.pageSize).includes(found.length)) this.cache.delete(url);
      return items;
    }
    const message = `${this.host} has over ${MOST_PAGES} pages for ${path}, which is more than Countersign reads.`;
    throw new CountersignError('LIMIT', message);
  }

  async send<T>(
    schema: z.ZodType<T>,
    method: 'POST' | 'PUT' | 'PATCH',
    path: string,
    body: object,
  ): Promise<T> {
    const headers = { 'content-type': 'application/json' };
    const response = await this.request(this.urlOf(path), { method, headers, body: JSON.stringify(body) });
    return this.parse(schema, await this.replyOf(response));
  }

  async write(method: 'POST' | 'PUT' | 'PATCH', path: string, body: object): Promise<void> {
    await this.send(z.unknown(), method, path, body);
  }

  /** The end of a log, which may be huge. Nothing when it has expired or may not be read. */
  async tail(path: string): Promise<string> {
    const response = await this.request(this.urlOf(path), {}).catch(onStatus([403, 404, 410], () => null));
    // That is a page to sign in on.
    if (response?.headers.get('content-type')?.startsWith('text/html'))
      return response.body?.cancel().then(() => '') ?? '';
    let text = '';
    try {
      for await (const chunk of response?.body?.pipeThrough(new TextDecoderStream()) ?? [])
        text = (text + chunk).slice(-LOG_TAIL);
    } catch (error) {
      throw this.unreachable(error);
    }
    return text;
  }

  private urlOf(path: string, query: Query = {}): string {
    const url = new URL(this.root + path);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
    return url.href;
  }

  private async read(url: string): Promise<Reply> {
    const known = this.cache.get(url);
    const headers = known && { 'if-none-match': known.headers.get('etag') ?? '' };
    const response = await this.request(url, { headers });
    if (known && response.status === 304) return known;
    const reply = await this.replyOf(response);
    if (reply.headers.has('etag')) this.cache.set(url, reply);
    return reply;
  }

  private async request(
    url: string,
    init: { method?: string; body?: string; headers?: Record<string, string> },
  ): Promise<Response> {
    if (Date.now() < this.pausedUntil) throw this.limited();
    const headers = {
      accept: 'application/json',
      // Unlike a header of a forge's own, fetch drops this one when a log redirects to another host.
      authorization: `Bearer ${await this.credentials.token()}`,
      'user-agent': 'countersign',
      ...init.headers,
    };
    const response = await fetch(url, { ...init, headers, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(
      (error: unknown) => {
        throw this.unreachable(error);
      },
    );
    this.heedLimits(response);
    if (response.ok || response.status === 304) return response;
    throw this.failure(response.status, reasonIn((await this.replyOf(response)).text), new URL(url).pathname);
  }

  private async replyOf(response: Response): Promise<Reply> {
    const text = await response.text().catch((error: unknown) => {
      throw this.unreachable(error);
    });
    return { text, headers: response.headers };
  }

  private heedLimits({ status, headers }: Response): void {
    const number = (name: string): number => Number(headers.get(`x-${name}`) ?? headers.get(name) ?? NaN);
    const isSpent = number('ratelimit-remaining') <= (number('ratelimit-limit') || 0) * RESERVE;
    const asked = status >= 400 ? number('retry-after') * 1000 : NaN;
    const untilReset = number('ratelimit-reset') * 1000 - Date.now();
    if (asked >= 0) this.pause(asked);
    else if (isSpent && untilReset > 0) this.pause(untilReset);
    else if (status === 429) this.pause(USUAL_PAUSE_MS);
  }

  private pause(ms: number): void {
    this.pausedUntil = Date.now() + Math.min(Math.max(ms, 1000), LONGEST_PAUSE_MS);
  }

  private failure(status: number, reason: string, path: string): ForgeError {
    if (status === 403 && /rate limit/i.test(reason) && Date.now() >= this.pausedUntil)
      this.pause(USUAL_PAUSE_MS);
    if ((status === 403 || status === 429) && Date.now() < this.pausedUntil) return this.limited();
    const said = `${this.host} answered ${status}${reason && `: ${reason.replace(/\.$/, '')}`}.`;
    if (status === 401)
      return new ForgeError(status, reason, `${said} It refuses the token. ${this.credentials.reject()}`);
    if (status === 403 || status === 404)
      return new ForgeError(
        status,
        reason,
        `${said} Check that ${path} exists, and that the token may write there.`,
      );
    return new ForgeError(status, reason, said, status >= 500 ? 'UNAVAILABLE' : 'CONFLICT');
  }

  private limited(): ForgeError {
    const until = new Date(this.pausedUntil).toISOString().slice(11, 19);
    return new ForgeError(429, '', `The rate limit of ${this.host} is used up until ${until} UTC.`);
  }

  private unreachable(error: unknown): ForgeError {
    const isTimeout = error instanceof Error && error.name === 'TimeoutError';
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    const reason = isTimeout ? `no answer within ${formatDuration(TIMEOUT_MS)}` : messageOf(cause);
    return new ForgeError(0, reason, `${this.host} cannot be reached (${reason}).`);
  }

  private parse<T>(schema: z.ZodType<T>, { text }: Reply): T {
    const result = schema.safeParse(jsonOrText(text));
    if (result.success) return result.data;
    const where = result.error.issues[0]?.path.join('.') || 'its top';
    const message = `The answer of ${this.host} is not what its API describes, at ${where}. Check the forge's kind and url in config.yml.`;
    throw new ForgeError(200, '', message);
  }
}

function hasMore(headers: Headers, read: number): boolean {
  return /rel="next"/.test(headers.get('link') ?? '') || Number(headers.get('x-total-count')) > read;
}

function reasonIn(text: string): string {
  const { message, error, errors } = reasonSchema.safeParse(jsonOrText(text)).data ?? {};
  const parts = [message, error, errors].flat().filter(Boolean);
  const words = parts.map((part) => {
    const inner = reasonSchema.safeParse(part).data?.message ?? part;
    return typeof inner === 'string' ? inner : JSON.stringify(inner);
  });
  return truncate(words.join('; ').replace(/\s+/g, ' ').trim(), 300);
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
