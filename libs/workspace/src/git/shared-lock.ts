import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { CountersignError } from '@countersign/core';
import { Mutex } from 'async-mutex';

/** How long newcomers are kept out at a time. One of them may be what a sharer waits for. */
const CLOSED_MS = 500;
const ATTEMPTS = 20;

/** Many may share it, also from inside each other. One who wants it alone waits for a moment with none. */
export class SharedLock {
  private readonly inside = new AsyncLocalStorage<{ active: boolean }>();
  private readonly turns = new Mutex();
  private sharers = 0;
  private closed: Promise<void> | null = null;
  private onIdle: (() => void) | null = null;

  async shared<T>(work: () => Promise<T>): Promise<T> {
    if (!this.inside.getStore()?.active) while (this.closed) await this.closed;
    this.sharers += 1;
    try {
      return await this.enter(work);
    } finally {
      this.sharers -= 1;
      if (this.sharers === 0) this.onIdle?.();
    }
  }

  /** UNAVAILABLE when no such moment comes within some seconds. */
  alone<T>(work: () => Promise<T>): Promise<T> {
    return this.turns.runExclusive(async () => {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const { promise, resolve: open }: PromiseWithResolvers<void> = Promise.withResolvers();
        this.closed = promise;
        try {
          if (await this.becomesIdle()) return await this.enter(work);
        } finally {
          this.closed = null;
          open();
        }
        await sleep(CLOSED_MS);
      }
      throw new CountersignError('UNAVAILABLE', 'The store is in use without a pause. Try again later.');
    });
  }

  private async becomesIdle(): Promise<boolean> {
    if (this.sharers === 0) return true;
    await new Promise<void>((resolve) => {
      this.onIdle = resolve;
      setTimeout(resolve, CLOSED_MS).unref();
    });
    return this.sharers === 0;
  }

  private async enter<T>(work: () => Promise<T>): Promise<T> {
    // A timer or promise that began inside can outlive it.
    const mark = { active: true };
    try {
      return await this.inside.run(mark, work);
    } finally {
      mark.active = false;
    }
  }
}
