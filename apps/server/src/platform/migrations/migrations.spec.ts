import 'reflect-metadata';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { PrivateCluster } from '@countersign/workspace';
import { MIGRATIONS } from '.';
import { COLUMNS, linksOf } from '../../operations/erasure/ownership';
import '../../wings';
import { openDataSource } from '../database/data-source';

const home = mkdtempSync(path.join(tmpdir(), 'migrations-'));
let cluster;
let dataSource;

beforeAll(async () => {
  cluster = await PrivateCluster.start(home, { fsync: 'off' });
  dataSource = await openDataSource(cluster.url, MIGRATIONS);
});
afterAll(async () => {
  await dataSource?.destroy();
  await cluster?.stop();
  rmSync(home, { recursive: true });
});

it('make every column that an entity declares, as nullable as it says', async () => {
  const rows = await dataSource.query(
    `SELECT table_name || '.' || column_name || ' ' || is_nullable AS name FROM information_schema.columns`,
  );
  const declared = dataSource.entityMetadatas.flatMap(({ tableName, columns }) =>
    columns.map(
      ({ databaseName, isNullable }) => `${tableName}.${databaseName} ${isNullable ? 'YES' : 'NO'}`,
    ),
  );
  expect(declared).toContain('sessions.prompt NO');
  expect(declared.filter((column) => !rows.some(({ name }) => name === column))).toEqual([]);
});

/** A table that is not here goes with its session or project. Give a new one a column that says whose its rows are. */
const OF_NO_PROJECT =
  `credentials ended_cookies erasures journal_entries journal_heads journal_payloads leases memories memory_revisions
  migrations pause pending_restores people process_reports processes shared_secrets sign_in_attempts tallies
  telegram_pairings telegram_users`.split(/\s+/);
/** The columns that own a row and have no foreign key, with a table that they name. */
const UNKEYED = { owner_id: 'sessions', work_id: 'sessions', session_id: 'sessions', project_id: 'projects' };

it('make no table whose rows the removal of their project would miss', async () => {
  const columns = await dataSource.query(COLUMNS);
  const keys = await dataSource.query(
    `SELECT conrelid::regclass || '.' || attname AS column, confrelid::regclass::text AS parent
     FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1] WHERE contype = 'f'`,
  );
  const reached = new Set(['repositories']);
  // A Set's iterator also visits what is added meanwhile.
  for (const parent of reached) {
    for (const { table, name } of linksOf(columns, 'project').owners) {
      const named = keys.find(({ column }) => column === `${table}.${name}`)?.parent ?? UNKEYED[name];
      if (named === parent) reached.add(table);
    }
  }
  const tables = new Set(columns.map(({ table }) => table));
  expect([...tables].filter((table) => !reached.has(table)).sort()).toEqual(OF_NO_PROJECT);
});

it('refuse a database that a newer version has migrated', async () => {
  await expect(openDataSource(cluster.url, MIGRATIONS.slice(0, -1))).rejects.toThrow('newer Countersign');
});
