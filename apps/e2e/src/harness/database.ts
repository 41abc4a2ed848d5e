import { randomBytes } from 'node:crypto';
import { Client } from 'pg';
import { runVariable } from './scratch';

const MIGRATED = 'migrated';

/** An empty database in the run's shared PostgreSQL. */
export function createDatabase(): Promise<string> {
  return copyDatabase('template1');
}

/** One that has the schema already, which spares a server the migrations. */
export function createMigratedDatabase(): Promise<string> {
  return copyDatabase(MIGRATED);
}

/** Makes what `createMigratedDatabase` copies. `migrate` must leave no connection open. */
export async function prepareTemplate(migrate: (url: string) => Promise<void>): Promise<void> {
  const url = await copyDatabase('template1', MIGRATED);
  await migrate(url);
  await execute(url, 'DELETE FROM processes; DELETE FROM pgboss.job');
}

async function copyDatabase(
  template: string,
  name = `test_${randomBytes(8).toString('hex')}`,
): Promise<string> {
  const url = new URL(runVariable('E2E_DATABASE_URL'));
  await execute(url.href, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  url.pathname = name;
  return url.href;
}

export async function execute(url: string, sql: string): Promise<void> {
  const client = new Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}
