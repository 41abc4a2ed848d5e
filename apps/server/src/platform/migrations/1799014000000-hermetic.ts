import { SqlMigration } from './sql-migration';

export class Hermetic1799014000000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE validations ADD machine_fault boolean NOT NULL DEFAULT false, ADD surroundings jsonb;

    CREATE TABLE sandbox_grants (
      id uuid PRIMARY KEY,
      position bigserial NOT NULL,
      created_at timestamptz NOT NULL,
      project_id uuid REFERENCES projects ON DELETE CASCADE,
      kind text NOT NULL,
      subject text NOT NULL,
      granted_by text NOT NULL
    );
  `;
}
