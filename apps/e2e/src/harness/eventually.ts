import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `attempt` until it neither throws nor returns `false` or `null`, and returns its result. */
export async function eventually<T>(
  attempt: () => T | Promise<T>,
  timeoutMs = 60_000,
): Promise<Exclude<T, false | null>> {
  const deadline = Date.now() + timeoutMs;
  // Asking often takes the processor from what is being waited for.
  for (let pause = 50; ; pause = Math.min(pause * 1.25, 400)) {
    try {
      const result = await attempt();
      if (result !== false && result !== null) return result as Exclude<T, false | null>;
      throw new Error(`This never came true: ${attempt.toString()}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(pause);
  }
}
