import { SESSION_RECORD, SqlMigration } from './sql-migration';

export class Actions1798198659000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE questions ADD COLUMN expires_at timestamptz;
    CREATE TABLE action_requests (
      ${SESSION_RECORD}, key text, name text NOT NULL, title text NOT NULL, sealed_order text NOT NULL,
      tree text NOT NULL, status text NOT NULL, requested_by text NOT NULL, approved_by text,
      question_id uuid REFERENCES questions, output text, expires_at timestamptz NOT NULL, ended_at timestamptz,
      UNIQUE (session_id, key)
    );
  `;
}
