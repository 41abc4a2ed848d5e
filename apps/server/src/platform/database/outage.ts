import { CountersignError, messageOf } from '@countersign/core';

/** The driver passes its socket's errors on as they are. Every other client here wraps them. */
const SOCKET = /^(connect ECONNREFUSED|(read|write) (ECONNRESET|EPIPE))/;
const DRIVER =
  /Connection terminated|terminating connection|the database system is|is not queryable|runner (was )?already released/;

export function isDatabaseAway(error: unknown): boolean {
  return !(error instanceof CountersignError) && [SOCKET, DRIVER].some((sign) => sign.test(messageOf(error)));
}

/** An outage says nothing of the work that it cut short. Its job fails, and goes on later as after a crash. */
export function rethrowOutage(error: unknown): void {
  if (isDatabaseAway(error)) throw error;
}
