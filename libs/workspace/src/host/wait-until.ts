import { setTimeout as sleep } from 'node:timers/promises';

const INTERVAL_MS = 25;

/** Watches something that sends no event, such as another process. False when the time ran out. */
export async function waitUntil(
  condition: () => boolean | Promise<boolean>,
  timeoutMs: number,
): Promise<boolean> {
  const deadline = Date.now() + timeoutMs;
  while (!(await condition())) {
    if (Date.now() > deadline) return false;
    await sleep(INTERVAL_MS);
  }
  return true;
}
