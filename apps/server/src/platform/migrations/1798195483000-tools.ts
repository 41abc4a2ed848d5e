import { RECORD, SqlMigration } from './sql-migration';

export class Tools1798195483000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE permission_requests (
      ${RECORD},
      project_id uuid NOT NULL REFERENCES projects,
      owner_id uuid NOT NULL,
      key text NOT NULL,
      exact_digest text NOT NULL,
      grant_digest text NOT NULL,
      tool text NOT NULL,
      title text NOT NULL,
      command text,
      paths text[] NOT NULL,
      question_id uuid NOT NULL UNIQUE REFERENCES questions ON DELETE CASCADE,
      denied boolean NOT NULL,
      UNIQUE (owner_id, exact_digest, key)
    );

    CREATE TABLE permission_grants (
      ${RECORD},
      project_id uuid NOT NULL REFERENCES projects,
      digest text NOT NULL,
      tool text NOT NULL,
      title text NOT NULL,
      command text,
      paths text[] NOT NULL,
      granted_by text NOT NULL,
      UNIQUE (project_id, digest)
    );

    CREATE TABLE tool_calls (
      owner_id uuid NOT NULL,
      digest text NOT NULL,
      outcome text,
      output text,
      PRIMARY KEY (owner_id, digest)
    );
  `;
}
