import type { Invalidation, Watch } from '@countersign/api';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { EventEmitter } from 'node:events';
import pg from 'pg';
import { withFreshReads } from '../database/batched-reads';
import { Database } from '../database/database';
import { Log } from '../log';
import { ServerConfig } from '../server-config';

const CHANNEL = 'countersign_invalidate';
const RECONNECT_DELAY_MS = 500;

export function watchKey({ kind, id }: Watch): string {
  return id === undefined ? kind : `${kind}:${id}`;
}

/** Tells every process what is stale. PostgreSQL delivers a notification on commit, and never on rollback. */
@Injectable()
export class Invalidations implements OnModuleInit, OnApplicationShutdown {
  /** `gap`: the connection was lost for a while, so anything may be stale. */
  readonly events = new EventEmitter<{ invalidate: [Invalidation]; gap: [] }>();
  private readonly watchers = new EventEmitter<Record<string, []>>();
  private client: pg.Client | null = null;
  private stopped = false;

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly log: Log,
  ) {
    this.events.setMaxListeners(0);
    this.watchers.setMaxListeners(0);
  }

  async publish(invalidation: Invalidation): Promise<void> {
    await this.database.query('SELECT pg_notify($1, $2)', [CHANNEL, JSON.stringify(invalidation)]);
  }

  /** Reads again after each invalidation, until `read` gives a value. */
  async until<T>(watch: Watch, read: () => Promise<T | null>, signal: AbortSignal): Promise<T> {
    for (;;) {
      signal.throwIfAborted();
      const { promise: stale, resolve } = Promise.withResolvers<unknown>();
      const wake = (): void => {
        resolve(null);
      };
      this.watchers.on(watchKey(watch), wake);
      this.events.on('gap', wake);
      signal.addEventListener('abort', wake);
      try {
        const value = await withFreshReads(read);
        if (value !== null) return value;
        await stale;
      } finally {
        this.watchers.off(watchKey(watch), wake);
        this.events.off('gap', wake);
        signal.removeEventListener('abort', wake);
      }
    }
  }

  async onModuleInit(): Promise<void> {
    await this.listen();
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopped = true;
    await this.client?.end();
  }

  private async listen(): Promise<void> {
    const client = new pg.Client({ connectionString: this.config.identity.databaseUrl, keepAlive: true });
    client.on('error', (error) => {
      this.log.info('The connection for invalidations broke', { cause: error.message });
    });
    client.on('notification', ({ payload }) => {
      if (payload) this.deliver(JSON.parse(payload) as Invalidation);
    });
    await client.connect();
    await client.query(`LISTEN ${CHANNEL}`);
    client.once('end', () => {
      this.reconnect();
    });
    this.client = client;
  }

  private reconnect(): void {
    setTimeout(() => {
      if (this.stopped) return;
      this.listen().then(
        () => this.events.emit('gap'),
        () => {
          this.reconnect();
        },
      );
    }, RECONNECT_DELAY_MS).unref();
  }

  private deliver(invalidation: Invalidation): void {
    this.events.emit('invalidate', invalidation);
    this.watchers.emit(watchKey(invalidation));
    this.watchers.emit(invalidation.kind);
  }
}
