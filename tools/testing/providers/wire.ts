import type { IncomingHttpHeaders } from 'node:http';

interface Call {
  name: string;
  input: object;
}

/** What the model does next. */
export interface Reply {
  text?: string;
  calls?: Call[];
  /** `broken`: the stream closes cleanly in mid-reply. Any other word is sent as the provider's own reason. */
  ending?: 'length' | 'refusal' | 'broken' | (string & {});
  usage?: Partial<Tokens>;
}

export interface HttpError {
  status: number;
  message: string;
  code?: string;
  headers?: Record<string, string>;
}

interface Tokens {
  /** With those of the cache. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** A request, in one shape whatever its wire format. */
export interface Received {
  model: string;
  /** The system prompt and each message, as JSON. */
  parts: string[];
  tools: string[];
  body: any;
  headers: IncomingHttpHeaders;
}

/** One provider's API. */
export interface Wire {
  path: RegExp;
  key(headers: IncomingHttpHeaders): unknown;
  read(body, url: string): Pick<Received, 'model' | 'parts' | 'tools'>;
  /** Each documented rule that the request breaks, in the provider's words. */
  faults(request: Received): Iterable<string>;
  tooLong(tokens: number, limit: number): Omit<HttpError, 'status'>;
  error(error: HttpError): object;
  /** The events up to the reply's end, and those that end it. */
  events(reply: Reply, tokens: Tokens, request: Received): { content: object[]; end: (object | string)[] };
}

export const TOOL_NAME = /^[\w-]{1,64}$/;

let ids = 0;

export function nextId(prefix: string): string {
  return `${prefix}_${++ids}`;
}

/** A cache's marks are not part of a prompt. */
export function asParts(values: unknown[]): string[] {
  return values.map((value) =>
    JSON.stringify(value ?? '', (key, item) => (key === 'cache_control' ? undefined : item)),
  );
}
