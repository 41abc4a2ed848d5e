import { writeFile } from 'node:fs/promises';
import pg from 'pg';
import type { Database } from '../../../platform/database/database';
import { type Contents, contentsFile, rowsFile, type Table, TABLES } from './contents';

const ROWS_AT_ONCE = 200;

/** Writes every table, and the jobs that are not done, as they all were at one moment. */
export function dumpDatabase(database: Database, folder: string): Promise<void> {
  return database.transaction(async () => {
    await database.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
    await database.query("SET LOCAL datestyle = 'ISO'");
    const tables = await database.query<Table>(TABLES);
    for (const table of tables) await writeFile(rowsFile(folder, table.name), linesOf(database, table));
    const migrations = await database.query<{ name: string }>('SELECT name FROM migrations ORDER BY id');
    const contents: Contents = {
      migrations: migrations.map(({ name }) => name),
      tables: tables.map(({ name, columns }) => ({ name, columns })),
      sequences: await database.query(
        `SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
         WHERE schemaname = current_schema() AND last_value IS NOT NULL AND sequencename <> 'migrations_id_seq'`,
      ),
      jobs: await database.query(
        `SELECT name AS queue, data, to_json(start_after) AS "startAfter" FROM pgboss.job
         WHERE state <> 'completed' AND state <> 'cancelled' ORDER BY created_on`,
      ),
    };
    await writeFile(contentsFile(folder), JSON.stringify(contents));
  });
}

async function* linesOf(database: Database, { name, columns }: Table): AsyncGenerator<string> {
  const values = columns.map((column) => `${pg.escapeIdentifier(column)}::text`).join(', ');
  await database.query(
    `DECLARE dump NO SCROLL CURSOR FOR SELECT to_json(ARRAY[${values}])::text AS line FROM ${pg.escapeIdentifier(name)}`,
  );
  for (;;) {
    const rows = await database.query<{ line: string }>(`FETCH ${ROWS_AT_ONCE} FROM dump`);
    if (rows.length === 0) break;
    for (const { line } of rows) yield `${line}\n`;
  }
  await database.query('CLOSE dump');
}
