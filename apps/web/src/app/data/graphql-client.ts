import { inject, Injectable, signal } from '@angular/core';
import type { TypedDocument } from '@countersign/api';
import { ApiError } from './api-error';
import { LiveSocket } from './live-socket';

export interface GraphqlRequest {
  query: string;
  variables: unknown;
  operationName?: string;
}

interface GraphqlResponse<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { code?: string } }[];
}

@Injectable({ providedIn: 'root' })
export class GraphqlClient {
  private readonly socket = inject(LiveSocket);
  private readonly refused = signal(false);
  readonly signedOut = this.refused.asReadonly();

  /** Rejects with an `ApiError`. The browser adds the sign-in cookie. */
  async request<Data, Variables>(
    document: TypedDocument<Data, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Data> {
    const { data, errors: [error] = [] } = await this.send<Data>({ query: document, variables });
    // The page was behind, or may not hear of its own change.
    if (document.startsWith('mutation') && (error?.extensions?.code === 'STALE' || this.socket.offline()))
      this.socket.refreshAll();
    if (error) throw new ApiError(error.extensions?.code ?? 'INTERNAL', error.message);
    return data as Data;
  }

  /** The whole answer, which holds data, errors or both. Rejects only when there is none. */
  async send<Data>(request: GraphqlRequest): Promise<GraphqlResponse<Data>> {
    const response = await post(request);
    this.refused.set(response.status === 401);
    if (response.status === 401) throw new ApiError('FORBIDDEN', 'You are signed out. Sign in again.');

    const body = (await response.json().catch(() => ({}))) as GraphqlResponse<Data>;
    if (!body.data && !body.errors?.length)
      throw new ApiError('UNAVAILABLE', `The server answered with status ${response.status}. Try again.`);
    return body;
  }
}

async function post(body: object): Promise<Response> {
  try {
    return await fetch('/graphql', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  } catch {
    throw new ApiError('UNAVAILABLE', 'The server cannot be reached. Check that countersign is running.');
  }
}
