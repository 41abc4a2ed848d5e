import { Injectable, signal } from '@angular/core';
import type { TypedDocument } from '@countersign/api';
import { ApiError } from './api-error';

interface GraphqlResponse<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { code?: string } }[];
}

@Injectable({ providedIn: 'root' })
export class GraphqlClient {
  private readonly refused = signal(false);
  readonly signedOut = this.refused.asReadonly();

  /** Rejects with an `ApiError`. The browser adds the sign-in cookie. */
  async request<Data, Variables>(
    document: TypedDocument<Data, Variables>,
    variables: NoInfer<Variables>,
  ): Promise<Data> {
    const response = await post({ query: document, variables });
    this.refused.set(response.status === 401);
    if (response.status === 401) throw new ApiError('FORBIDDEN', 'You are signed out. Run countersign open.');

    const { data, errors } = (await response.json().catch(() => ({}))) as GraphqlResponse<Data>;
    const [error] = errors ?? [];
    if (error) throw new ApiError(error.extensions?.code ?? 'INTERNAL', error.message);
    if (!data)
      throw new ApiError('UNAVAILABLE', `The server answered with status ${response.status}. Try again.`);
    return data;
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
