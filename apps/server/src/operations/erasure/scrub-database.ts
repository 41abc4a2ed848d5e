import { setTimeout as delay } from 'node:timers/promises';
import { CountersignError, listOf } from '@countersign/core';
import { hasCode } from '@countersign/workspace';
import pg from 'pg';

const TABLES = `
  SELECT oid::regclass::text AS name FROM pg_class
  WHERE relkind = 'r' AND relnamespace IN (current_schema()::regnamespace, 'pgboss'::regnamespace)
    AND relname <> ALL('{journal_entries,journal_heads,tallies}') AND pg_relation_size(oid) > 0`;
const GIVE_WAY = `
  SELECT pg_cancel_backend($1) FROM pg_locks
  WHERE NOT granted AND waitstart < now() - interval '1 second' AND $1 = ANY(pg_blocking_pids(pid)) LIMIT 1`;
const LOOK_EVERY_MS = 100;
const [CANCELLED, LOCK_TIMEOUT] = ['57014', '55P03'];

/**
 * PostgreSQL leaves deleted rows in its pages, its statistics and its write-ahead log. Our private cluster lies in the
 * data folder, so there they are written anew. That locks a table, so it gives way to whoever has waited a second for
 * one, and then rejects once the rest is done. `rewritten` collects the tables that a further attempt may leave out.
 */
export async function scrubDatabase(url: string, rewritten: Set<string>): Promise<void> {
  const client = new pg.Client({ connectionString: url, lock_timeout: 2000 });
  const watcher = new pg.Client({ connectionString: url });
  try {
    await Promise.all([client.connect(), watcher.connect()]);
    const [{ pid } = { pid: 0 }] = (await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid'))
      .rows;
    const tables = (await client.query<{ name: string }>(TABLES)).rows.map(({ name }) => name);
    const inUse: string[] = [];
    for (const name of tables.filter((table) => !rewritten.has(table))) {
      await client.query('DELETE FROM pg_statistic WHERE starelid = $1::regclass', [name]);
      const isDone = await givingWay(client.query(`VACUUM (FULL, ANALYZE) ${name}`), () =>
        watcher.query(GIVE_WAY, [pid]),
      );
      if (isDone) rewritten.add(name);
      else inUse.push(name);
    }
    if (inUse.length > 0)
      throw new CountersignError(
        'CONFLICT',
        `The database is too busy with ${listOf(inUse)} to rewrite that now.`,
      );
    await client.query('VACUUM FULL pg_statistic');
    await client.query('SELECT pg_switch_wal()');
    await client.query('CHECKPOINT');
  } finally {
    await Promise.all([client.end(), watcher.end()]);
  }
}

/** Whether the work ran to its end. */
async function givingWay(work: Promise<unknown>, cancelIfInTheWay: () => Promise<unknown>): Promise<boolean> {
  const ended = work.then(() => true);
  try {
    while (!(await Promise.race([ended, delay(LOOK_EVERY_MS, false)]))) await cancelIfInTheWay();
    return true;
  } catch (error) {
    if (hasCode(error, CANCELLED, LOCK_TIMEOUT)) return false;
    throw error;
  }
}
