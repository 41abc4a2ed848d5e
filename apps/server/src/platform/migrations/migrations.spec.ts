import 'reflect-metadata';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { PrivateCluster } from '@countersign/workspace';
import { MIGRATIONS } from '.';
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

it('refuse a database that a newer version has migrated', async () => {
  await expect(openDataSource(cluster.url, MIGRATIONS.slice(0, -1))).rejects.toThrow('newer Countersign');
});
