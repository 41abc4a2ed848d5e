import { ApiError } from '../../../data/api-error';

interface Refusal {
  errors?: { message: string; extensions?: { code?: string } }[];
}

/** Calls one of the routes that work without a cookie. Rejects with an `ApiError`. */
export async function authRequest<Result>(route: string, body?: object): Promise<Result> {
  const post = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/auth/${route}`, body && post).catch(() => {
    throw new ApiError('UNAVAILABLE', 'The server cannot be reached. Try again.');
  });
  const result: unknown = await response.json().catch(() => ({}));
  if (response.ok) return result as Result;
  const [error] = (result as Refusal).errors ?? [];
  throw new ApiError(
    error?.extensions?.code ?? 'UNAVAILABLE',
    error?.message ?? `The server answered with status ${response.status}. Try again.`,
  );
}
