import { RECORD, SqlMigration } from './sql-migration';

export class Containment1798195332000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE sessions ADD COLUMN sandbox_notice text;
    ALTER TABLE validations ADD COLUMN sandbox text;
    ALTER TABLE plan_steps ADD COLUMN kind text NOT NULL DEFAULT 'PLANNED';

    CREATE TABLE agent_tokens (
      ${RECORD},
      digest text NOT NULL UNIQUE,
      name text NOT NULL,
      reach jsonb NOT NULL,
      session_id uuid REFERENCES sessions,
      turn_id uuid,
      expires_at timestamptz NOT NULL
    );
  `;
}
