import { messageOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { KeyedMutex } from '../keyed-mutex';
import { Invalidations } from '../live/invalidations';
import { Log } from '../log';
import { ServerConfig } from '../server-config';
import { SidePool } from './side-pool';

export interface Topic<Value> {
  readonly name: string;
  /** Never set. It ties the topic to the type of its reports. */
  readonly value?: Value;
}

const REPORT = `
  INSERT INTO process_reports VALUES ($1, $2, $3, $4)
  ON CONFLICT (topic, key, process_id) DO UPDATE SET value = $4`;
const WITHDRAW = 'DELETE FROM process_reports WHERE process_id = $1 AND topic = $2 AND key = $3';
const OF_OTHERS = `
  SELECT value FROM process_reports JOIN processes ON id = process_id
  WHERE process_id <> $1 AND NOT expelled AND topic = $2 AND starts_with(key, $3) ORDER BY key, started_at`;

/** Lets the other processes see and steer what lives in one's memory and ends with it, such as a dev server. */
@Injectable()
export class Peers {
  private readonly writes = new KeyedMutex();

  constructor(
    private readonly config: ServerConfig,
    private readonly pool: SidePool,
    private readonly invalidations: Invalidations,
    private readonly log: Log,
  ) {}

  /** Null withdraws the report. It never rejects: the next report makes up for a lost one. */
  async report<Value>({ name }: Topic<Value>, key: string, value: Value | null): Promise<void> {
    if (!this.config.sharesDatabase) return;
    const row = [this.config.identity.id, name, key];
    await this.writes
      .run(`${name} ${key}`, () =>
        value === null
          ? this.pool.query(WITHDRAW, row)
          : this.pool.query(REPORT, [...row, JSON.stringify(value)]),
      )
      .catch((error: unknown) => this.log.info('A report was lost', { cause: messageOf(error) }));
  }

  /** Those of the other processes. */
  async reports<Value>({ name }: Topic<Value>, keyPrefix = ''): Promise<Value[]> {
    if (!this.config.sharesDatabase) return [];
    const parameters = [this.config.identity.id, name, keyPrefix];
    return (await this.pool.query<{ value: Value }>(OF_OTHERS, parameters)).map(({ value }) => value);
  }

  /** Reaches the other processes that run now. */
  async tell({ name }: Topic<unknown>, message: string): Promise<void> {
    if (!this.config.sharesDatabase) return;
    const id = `${this.config.identity.id} ${message}`;
    await this.invalidations.publish({ kind: `peers.${name}`, id, version: 0 });
  }

  /** Call it in `onModuleInit`. */
  listen({ name }: Topic<unknown>, handle: (message: string) => Promise<void>): void {
    this.invalidations.events.on('invalidate', ({ kind, id }) => {
      if (kind !== `peers.${name}` || id.startsWith(this.config.identity.id)) return;
      handle(id.slice(id.indexOf(' ') + 1)).catch((error: unknown) =>
        this.log.error('What another process asked for failed', error),
      );
    });
  }
}
