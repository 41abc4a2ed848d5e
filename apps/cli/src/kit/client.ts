import type { TypedDocument } from '@countersign/api';
import { CountersignError, type ErrorCode, messageOf } from '@countersign/core';

interface ResponseBody<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { code?: ErrorCode } }[];
}

/** Talks to one server. Every failure is a CountersignError, with the server's own code when it gave one. */
export class Client {
  constructor(
    readonly url: string,
    readonly token: string,
  ) {}

  async request<Data, Variables>(
    query: TypedDocument<Data, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Data> {
    const response = await this.send('/graphql', JSON.stringify({ query, variables }));
    const body = await readBody<Data>(response);
    if (body.data && !body.errors?.length) return body.data;
    throw this.failure(response, body);
  }

  async download(path: string): Promise<Buffer> {
    const response = await this.send(path);
    if (!response.ok) throw this.failure(response, await readBody(response));
    return Buffer.from(await response.arrayBuffer());
  }

  private async send(path: string, body?: string): Promise<Response> {
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' };
    try {
      return await fetch(new URL(path, this.url), { method: body ? 'POST' : 'GET', headers, body });
    } catch (error) {
      const reason = messageOf(error instanceof Error ? (error.cause ?? error) : error);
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

async function readBody<Data>(response: Response): Promise<ResponseBody<Data>> {
  const body: unknown = await response.json().catch(() => null);
  return body ?? {};
}
