import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import pg from 'pg';
import { ServerConfig } from '../server-config';

/**
 * Connections for leases and packs. They commit whatever becomes of the caller's transaction, and are there
 * even when transactions hold every other connection and wait for them.
 */
@Injectable()
export class SidePool implements OnApplicationShutdown {
  private readonly pool: pg.Pool;

  constructor({ identity }: ServerConfig) {
    const options = { connectionString: identity.databaseUrl, onConnect: identity.admit };
    this.pool = new pg.Pool({ ...options, max: 4, keepAlive: true });
    // The pool drops an idle connection that broke, and the next query opens another.
    this.pool.on('error', () => undefined);
  }

  async query<Row extends pg.QueryResultRow>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    return (await this.pool.query<Row>(sql, parameters)).rows;
  }

  async onApplicationShutdown(): Promise<void> {
    await this.pool.end();
  }
}
