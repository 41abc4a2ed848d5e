import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { KeyedMutex } from '../keyed-mutex';
import { ServerConfig } from '../server-config';
import { SidePool } from './side-pool';

const FIRST_WAIT_MS = 10;
const LONGEST_WAIT_MS = 250;
const RELEASE_RETRY_MS = 1000;

/** A lease that this process failed to give back is still its own. */
const TAKE = `
  INSERT INTO leases (key, process_id, token) VALUES ($1, $2, $3)
  ON CONFLICT (key) DO UPDATE SET token = $3 WHERE leases.process_id = $2 RETURNING key`;

/**
 * Gives something one owner at a time, among all processes. A lease has no clock of its own: it ends when its
 * work does, or once its process has been expelled and can no longer write.
 */
@Injectable()
export class Leases {
  private readonly turns = new KeyedMutex();
  private readonly held = new Set<string>();

  constructor(
    private readonly config: ServerConfig,
    private readonly pool: SidePool,
  ) {}

  /** `signal` ends only the wait for another process. */
  run<T>(key: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.turns.run(key, this.config.sharesDatabase ? () => this.holdOne([key], work, signal) : work);
  }

  /** As `run`, for something that may have up to `owners` at a time. */
  share<T>(key: string, owners: number, work: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const keys = Array.from({ length: owners }, (_, index) => `${key} ${index}`);
    return this.holdOne(keys, work, signal);
  }

  private async holdOne<T>(keys: string[], work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS)) {
      for (const key of keys) {
        const token = await this.take(key);
        if (token !== null) return work().finally(() => this.release(key, token));
      }
      await sleep(waitMs, undefined, { signal });
    }
  }

  private async take(key: string): Promise<string | null> {
    if (this.held.has(key)) return null;
    this.held.add(key);
    const token = randomUUID();
    try {
      if ((await this.pool.query(TAKE, [key, this.config.identity.id, token])).length > 0) return token;
      this.held.delete(key);
      return null;
    } catch (error) {
      // It may have been written although the answer was lost.
      await this.release(key, token);
      throw error;
    }
  }

  private async release(key: string, token: string): Promise<void> {
    await this.giveBack(key, token);
    this.held.delete(key);
  }

  private async giveBack(key: string, token: string): Promise<void> {
    await this.pool.query('DELETE FROM leases WHERE key = $1 AND token = $2', [key, token]).catch(() => {
      setTimeout(() => void this.giveBack(key, token), RELEASE_RETRY_MS).unref();
    });
  }
}
