import { CountersignError, messageOf } from '@countersign/core';
import { type ProcessRole, readIfPresent, replaceFile } from '@countersign/workspace';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { hostname } from 'node:os';
import pg from 'pg';
import { digest } from '../digest';
import { Log } from '../log';
import { ServerConfig } from '../server-config';
import { connectionName } from './process-identity';

const BEAT_MS = 2000;
const SILENCE_MS = 14_000;
const IS_SILENT = `seen_at < now() - interval '${SILENCE_MS} milliseconds'`;
const ID_FILE = 'process-id';

export interface Member {
  id: string;
  host: string;
  role: ProcessRole;
  version: string;
  /** How many jobs of each queue it runs at a time. */
  workers: Record<string, number>;
  draining: boolean;
  silent: boolean;
}

/** The processes on one database. Each says that it lives, and expels one that has gone silent. */
@Injectable()
export class Membership implements OnApplicationShutdown {
  private readonly expulsion = Promise.withResolvers<undefined>();
  /** Not fenced, because it is how a process learns that it was expelled. No statement on it holds a lock. */
  private readonly pool: pg.Pool;
  private timer: NodeJS.Timeout | undefined;
  private heardSince: number | null = null;

  constructor(
    private readonly config: ServerConfig,
    private readonly log: Log,
  ) {
    const limits = { max: 1, query_timeout: SILENCE_MS / 2, connectionTimeoutMillis: SILENCE_MS / 2 };
    this.pool = new pg.Pool({ connectionString: config.databaseUrl, ...limits });
    this.pool.on('error', () => undefined);
  }

  get expelled(): Promise<void> {
    return this.expulsion.promise;
  }

  async join(): Promise<void> {
    const { dataFolder, identity, role, version, token } = this.config;
    // We hold the data folder, so whoever had it before has ended. Its leases need not wait.
    const previous = await readIfPresent(dataFolder.path(ID_FILE));
    if (previous) await this.expel('id::text = $1', [previous.toString()]);
    await replaceFile(dataFolder.path(ID_FILE), identity.id);

    const tokenDigest = digest('process', token);
    const strangers = await this.pool.query(
      `SELECT FROM processes WHERE token_digest <> $1 AND NOT expelled AND NOT ${IS_SILENT}`,
      [tokenDigest],
    );
    if (strangers.rows.length > 0) {
      throw new CountersignError(
        'BAD_INPUT',
        'Another Countersign on this database has another token. Give them all the same COUNTERSIGN_TOKEN.',
      );
    }
    await this.pool.query(
      'INSERT INTO processes (id, host, role, version, token_digest) VALUES ($1, $2, $3, $4, $5)',
      [identity.id, hostname(), role, version, tokenDigest],
    );
    identity.hasJoined = true;
    this.scheduleBeat();
  }

  async members(): Promise<Member[]> {
    const { rows } = await this.pool.query<Member>(
      `SELECT id, host, role, version, workers, draining, ${IS_SILENT} AS silent
       FROM processes WHERE NOT expelled ORDER BY started_at`,
    );
    return rows;
  }

  async announce({ workers, draining }: Pick<Member, 'workers' | 'draining'>): Promise<void> {
    const values = [this.config.identity.id, workers, draining];
    await this.pool.query('UPDATE processes SET workers = $2, draining = $3 WHERE id = $1', values);
  }

  async onApplicationShutdown(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    // Work that did not stop in time may still write, so the row stays until the connections are gone.
    const leaving = 'UPDATE processes SET expelled = true WHERE id = $1';
    await this.pool.query(leaving, [this.config.identity.id]).catch(() => undefined);
    await this.pool.end();
  }

  private scheduleBeat(): void {
    this.timer = setTimeout(() => {
      void this.beat()
        .catch((error: unknown) => this.log.info('A heartbeat failed', { cause: messageOf(error) }))
        .then(() => this.timer && this.scheduleBeat());
    }, BEAT_MS).unref();
  }

  private async beat(): Promise<void> {
    const { rows } = await this.pool.query<{ othersEnded: boolean; wasMissed: boolean }>(
      `UPDATE processes SET seen_at = now() WHERE id = $1 AND NOT expelled
       RETURNING EXISTS (SELECT FROM processes WHERE id <> $1 AND (expelled OR ${IS_SILENT})) AS "othersEnded",
         (SELECT seen_at < now() - interval '${SILENCE_MS / 2} milliseconds' FROM processes WHERE id = $1) AS "wasMissed"`,
      [this.config.identity.id],
    );
    if (!rows[0]) {
      this.expulsion.resolve(undefined);
      return;
    }
    // After an outage, a suspend or a step of the database's clock everyone looks silent, so only one who
    // was heard all along may judge.
    const now = performance.now();
    if (rows[0].wasMissed || this.heardSince === null) this.heardSince = now;
    if (rows[0].othersEnded) await this.expel(now - this.heardSince >= SILENCE_MS / 2 ? IS_SILENT : 'false');
  }

  /** In this order: no new connection, then none of the old ones, and only then are the leases free. */
  private async expel(condition: string, parameters: unknown[] = []): Promise<void> {
    const { rows } = await this.pool.query<{ id: string }>(
      `UPDATE processes SET expelled = true WHERE expelled OR ${condition} RETURNING id`,
      parameters,
    );
    for (const { id } of rows) {
      const connections = 'FROM pg_stat_activity WHERE application_name = $1';
      await this.pool.query(`SELECT pg_terminate_backend(pid, 200) ${connections}`, [connectionName(id)]);
      await this.pool.query(`DELETE FROM processes WHERE id = $2 AND NOT EXISTS (SELECT ${connections})`, [
        connectionName(id),
        id,
      ]);
    }
  }
}
