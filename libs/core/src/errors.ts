export type ErrorCode =
  | 'BAD_INPUT'
  | 'NOT_FOUND'
  | 'FORBIDDEN'
  | 'CONFLICT'
  | 'STALE'
  | 'GATE_CLOSED'
  | 'LIMIT'
  | 'UNAVAILABLE'
  | 'INTERNAL';

/** A failure that a user can act on. Its message names the cause and the next step, and is shown as it is. */
export class CountersignError extends Error {
  override readonly name = 'CountersignError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
