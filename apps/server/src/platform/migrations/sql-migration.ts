import type { MigrationInterface, QueryRunner } from 'typeorm';

/** The columns of `RecordEntity`. */
export const RECORD = 'id uuid PRIMARY KEY, position bigserial NOT NULL, created_at timestamptz NOT NULL';

/** The columns of `SessionRecordEntity`. */
export const SESSION_RECORD = `${RECORD}, session_id uuid NOT NULL REFERENCES sessions`;

export abstract class SqlMigration implements MigrationInterface {
  protected abstract readonly sql: string;

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(this.sql);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations only go forward. Restore a backup instead.'));
  }
}
