import pg from 'pg';

const TABLES = `
  SELECT oid::regclass::text AS name FROM pg_class
  WHERE relkind = 'r' AND relnamespace IN (current_schema()::regnamespace, 'pgboss'::regnamespace)
    AND relname <> ALL('{journal_entries,journal_heads,tallies}') AND pg_relation_size(oid) > 0`;

/**
 * PostgreSQL leaves deleted rows in its pages, its statistics and its write-ahead log. Our private cluster lies in the
 * data folder, so there they are written anew. Each table is locked for as long as that takes.
 */
export async function scrubDatabase(url: string): Promise<void> {
  // Whoever waits behind us may be what we wait for.
  const client = new pg.Client({ connectionString: url, lock_timeout: 2000 });
  await client.connect();
  try {
    for (const { name } of (await client.query<{ name: string }>(TABLES)).rows) {
      await client.query('DELETE FROM pg_statistic WHERE starelid = $1::regclass', [name]);
      await client.query(`VACUUM (FULL, ANALYZE) ${name}`);
    }
    await client.query('VACUUM FULL pg_statistic');
    await client.query('SELECT pg_switch_wal()');
    await client.query('CHECKPOINT');
  } finally {
    await client.end();
  }
}
