import { type Agent, type IncomingMessage, request } from 'node:http';
import type { TypedDocument } from '@countersign/api';
import { CountersignError, type ErrorCode, messageOf } from '@countersign/core';
import { agentThroughProxy } from '@countersign/workspace';

const OK = 200;
/** A connection that has been idle for longer is not used again, since the server may be closing it. */
const IDLE_MS = 4000;

interface Response {
  status: number;
  content: Buffer;
}

interface ResponseBody<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { code?: ErrorCode } }[];
}

/** Talks to one server. Every failure is a CountersignError, with the server's own code when it gave one. */
export class Client {
  private readonly agent: Agent;

  constructor(
    readonly url: string,
    readonly token: string,
  ) {
    this.agent = agentThroughProxy(url, { keepAlive: true, timeout: IDLE_MS });
  }

  async request<Data, Variables>(
    query: TypedDocument<Data, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Data> {
    const response = await this.send('/graphql', JSON.stringify({ query, variables }));
    const body = readBody<Data>(response);
    if (body.data && !body.errors?.length) return body.data;
    throw this.failure(response, body);
  }

  async download(path: string): Promise<Buffer> {
    const response = await this.send(path);
    if (response.status !== OK) throw this.failure(response, readBody(response));
    return response.content;
  }

  /** Not with `fetch`, which takes longer to load than all the requests of a command take. */
  private async send(path: string, body?: string): Promise<Response> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' };
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        const options = { method: body ? 'POST' : 'GET', headers, agent: this.agent };
        request(new URL(path, this.url), options, resolve).on('error', reject).end(body);
      });
      return { status: response.statusCode ?? 0, content: Buffer.concat(await response.toArray()) };
    } catch (error) {
      const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
      const message = `Cannot reach the server at ${this.url} (${reason}). Check it with: countersign doctor`;
      throw new CountersignError('UNAVAILABLE', message, { cause: error });
    }
  }

  private failure({ status }: Response, { errors }: ResponseBody<unknown>): CountersignError {
    if (status === 401) {
      const message = `The server at ${this.url} refused the token. Set COUNTERSIGN_TOKEN to that server's token.`;
      return new CountersignError('FORBIDDEN', message);
    }
    const error = errors?.[0];
    if (error) return new CountersignError(error.extensions?.code ?? 'INTERNAL', error.message);
    const message = `The answer from ${this.url} (HTTP ${status}) is not Countersign's. Check it with: countersign doctor`;
    return new CountersignError('UNAVAILABLE', message);
  }
}

function readBody<Data>({ content }: Response): ResponseBody<Data> {
  try {
    return (JSON.parse(content.toString()) as ResponseBody<Data> | null) ?? {};
  } catch {
    return {};
  }
}
