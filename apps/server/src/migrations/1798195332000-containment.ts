import { RECORD, SqlMigration } from './sql-migration';

export class Containment1798195332000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE sessions ADD COLUMN sandbox_notice text;
    ALTER TABLE validations ADD COLUMN sandbox text;
    ALTER TABLE plan_steps ADD COLUMN ad_hoc boolean NOT NULL DEFAULT false;

    CREATE TABLE agent_tokens (
      ${RECORD},
      digest text NOT NULL UNIQUE,
      project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
      session_id uuid REFERENCES sessions,
      scope jsonb,
      role text,
      name text NOT NULL,
      access text NOT NULL,
      expires_at timestamptz NOT NULL
    );
    CREATE INDEX ON agent_tokens (session_id);
  `;
}
