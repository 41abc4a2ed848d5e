import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { CountersignError } from '@countersign/core';
import pg from 'pg';
import { type EntityManager, MigrationExecutor } from 'typeorm';
import { connect, type Migration, openDataSource } from '../../../platform/database/data-source';
import { type Contents, contentsFile, contentsSchema, rowsFile, type Table, TABLES } from './contents';

const FOREIGN_KEYS = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
  FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`;

/** Builds the schema that the backup had and fills it, in one transaction. Then it migrates forward. */
export async function loadDatabase(
  url: string,
  migrations: Migration[],
  backup: { folder: string; createdAt: string },
): Promise<void> {
  const contents = contentsSchema.parse(JSON.parse(await readFile(contentsFile(backup.folder), 'utf8')));
  const recorded = migrations.filter(({ name }) => contents.migrations.includes(name));
  if (recorded.length < contents.migrations.length) {
    throw new CountersignError('CONFLICT', 'A newer Countersign wrote this backup. Update Countersign.');
  }
  const dataSource = await connect(url, recorded);
  try {
    await dataSource.transaction(async (manager) => {
      await requireEmpty(manager);
      await new MigrationExecutor(dataSource, manager.queryRunner).executePendingMigrations();
      await loadTables(manager, backup.folder, contents);
      // The queue builds its own schema when a server starts, so the jobs wait here until then.
      await manager.query('INSERT INTO pending_restores (backup_created_at, jobs) VALUES ($1, $2)', [
        backup.createdAt,
        JSON.stringify(contents.jobs),
      ]);
    });
  } finally {
    await dataSource.destroy();
  }
  await (await openDataSource(url, migrations)).destroy();
}

async function requireEmpty(manager: EntityManager): Promise<void> {
  const [table] = await manager.query<Table[]>(TABLES);
  if (!table) return;
  throw new CountersignError(
    'CONFLICT',
    `The database is not empty: it has the table ${table.name}. Point COUNTERSIGN_DATABASE_URL at a new database, or unset it and use a new data folder.`,
  );
}

async function loadTables(manager: EntityManager, folder: string, contents: Contents): Promise<void> {
  // Without foreign keys, any order of tables will do. Adding them again checks every row.
  const keys = await manager.query<{ drop: string; add: string }[]>(FOREIGN_KEYS);
  for (const key of keys) await manager.query(key.drop);
  const tables = await manager.query<Table[]>(TABLES);
  for (const { name, columns } of contents.tables) {
    const table = tables.find((each) => each.name === name);
    if (!table || columns.some((column) => !table.columns.includes(column))) {
      const message = `The backup's table ${name} is not as Countersign's migrations make it. Undo that change in the old database, and back up again.`;
      throw new CountersignError('CONFLICT', message);
    }
    await loadRows(manager, rowsFile(folder, name), table, columns);
  }
  for (const key of keys) await manager.query(key.add);
  for (const { name, value } of contents.sequences) {
    await manager.query('SELECT setval(quote_ident($1)::regclass, $2)', [name, value]);
  }
}

async function loadRows(
  manager: EntityManager,
  file: string,
  table: Table,
  columns: string[],
): Promise<void> {
  const name = pg.escapeIdentifier(table.name);
  const values = columns.map(
    (column, index) => `(line->>${index})::${table.types[table.columns.indexOf(column)] ?? 'text'}`,
  );
  const insert = `INSERT INTO ${name} (${columns.map((column) => pg.escapeIdentifier(column)).join(', ')})
    OVERRIDING SYSTEM VALUE SELECT ${values.join(', ')} FROM json_array_elements($1::json) line`;
  // A migration may have put rows there, which the backup has too.
  await manager.query(`ALTER TABLE ${name} DISABLE TRIGGER USER; DELETE FROM ${name}`);
  let rest = '';
  for await (const chunk of createReadStream(file, {
    encoding: 'utf8',
    highWaterMark: 2 ** 20,
  }) as AsyncIterable<string>) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    await manager.query(insert, [`[${lines.join(',')}]`]);
  }
  await manager.query(`ALTER TABLE ${name} ENABLE TRIGGER USER`);
}
