import { CountersignError, messageOf } from '@countersign/core';
import { hasCode, probePort } from '@countersign/workspace';

const DEFAULT_PORT = 4747;
const PORTS_TRIED = 100;

/** Calls `listen` with the port asked for, or when none was, with the first free one from the default up. */
export async function onFreePort<T>(
  host: string,
  asked: number | undefined,
  listen: (port: number) => Promise<T>,
): Promise<T> {
  const ports =
    asked === undefined ? Array.from({ length: PORTS_TRIED }, (_, i) => DEFAULT_PORT + i) : [asked];
  for (const port of ports) {
    if (!(await isFree(host, port))) continue;
    try {
      return await listen(port);
    } catch (error) {
      // Another server that was starting at the same time got there first.
      if (!hasCode(error, 'EADDRINUSE')) throw error;
    }
  }
  throw new CountersignError(
    'BAD_INPUT',
    `Port ${asked ?? DEFAULT_PORT} on ${host} is in use. Choose another with --port, or any free one with --port 0.`,
  );
}

async function isFree(host: string, port: number): Promise<boolean> {
  try {
    await probePort(host, port);
    return true;
  } catch (cause) {
    if (hasCode(cause, 'EADDRINUSE')) return false;
    throw new CountersignError(
      'BAD_INPUT',
      `Cannot listen on ${host}, port ${port} (${messageOf(cause)}). Choose another --host or --port.`,
      { cause },
    );
  }
}
