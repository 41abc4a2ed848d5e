import { CountersignError, messageOf } from '@countersign/core';
import pg from 'pg';
import { DataSource, DefaultNamingStrategy, getMetadataArgsStorage, type MigrationInterface } from 'typeorm';

export type Migration = new () => MigrationInterface;

type OnConnect = (client: pg.ClientBase) => Promise<void>;

const MIGRATION_LOCK = 0x636f756e;

class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(propertyName: string, customName: string | undefined): string {
    return customName ?? propertyName.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  }
}

/** Every entity that has been imported takes part. */
export async function connect(
  url: string,
  migrations: Migration[],
  onConnect?: OnConnect,
): Promise<DataSource> {
  const dataSource = new DataSource({
    type: 'postgres',
    driver: pg,
    url,
    poolSize: 20,
    extra: { keepAlive: true, onConnect },
    parseInt8: true,
    installExtensions: false,
    entities: getMetadataArgsStorage().tables.map((table) => table.target),
    migrations,
    namingStrategy: new SnakeCaseColumns(),
  });
  try {
    await dataSource.initialize();
  } catch (cause) {
    const message = `Cannot reach PostgreSQL: ${messageOf(cause)}. Check COUNTERSIGN_DATABASE_URL, or unset it to use a private database.`;
    throw new CountersignError('UNAVAILABLE', message, { cause });
  }
  return dataSource;
}

/** Connects and migrates. */
export async function openDataSource(
  url: string,
  migrations: Migration[],
  onConnect?: OnConnect,
): Promise<DataSource> {
  const dataSource = await connect(url, migrations, onConnect);
  try {
    await migrate(dataSource, migrations);
  } catch (error) {
    await dataSource.destroy();
    throw error;
  }
  return dataSource;
}

async function migrate(dataSource: DataSource, migrations: Migration[]): Promise<void> {
  const lock = dataSource.createQueryRunner();
  try {
    // Several servers may start on one database at the same moment.
    await lock.query('SELECT pg_advisory_lock($1)', [MIGRATION_LOCK]);
    await dataSource.runMigrations({ transaction: 'all' });
    const applied = await dataSource.query<{ name: string }[]>('SELECT name FROM migrations');
    if (applied.some(({ name }) => !migrations.some((migration) => migration.name === name))) {
      throw new CountersignError(
        'CONFLICT',
        'A newer Countersign has used this database. Update Countersign, or use another data folder.',
      );
    }
    await lock.query('SELECT pg_advisory_unlock($1)', [MIGRATION_LOCK]);
  } finally {
    await lock.release();
  }
}
