import { setImmediate as nextTurn } from 'node:timers/promises';
import { KeyedMutex } from './keyed-mutex';

/** Calls with one key share a run of the work, but only one that has not begun. So no result predates its call. */
export class Coalescer<T> {
  private readonly running = new KeyedMutex();
  private readonly waiting = new Map<string, Promise<T>>();

  run(key: string, work: () => Promise<T>): Promise<T> {
    const result =
      this.waiting.get(key) ??
      this.running.run(key, async () => {
        // Those that have arrived together are all heard first.
        await nextTurn();
        this.waiting.delete(key);
        return work();
      });
    this.waiting.set(key, result);
    return result;
  }
}
