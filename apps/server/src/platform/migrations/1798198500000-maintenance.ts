import { SqlMigration } from './sql-migration';

export class Maintenance1798198500000 extends SqlMigration {
  protected readonly sql = `
    -- It has its one row while everything is paused.
    CREATE TABLE pause (
      paused boolean PRIMARY KEY DEFAULT true CHECK (paused),
      since timestamptz NOT NULL,
      paused_by text NOT NULL
    );

    -- What a restore leaves for the first server that starts on the database.
    CREATE TABLE pending_restores (backup_created_at timestamptz NOT NULL, jobs jsonb NOT NULL);
  `;
}
