import { RECORD, SqlMigration } from './sql-migration';

export class Accounts1798219000000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE people (
      ${RECORD},
      name text NOT NULL UNIQUE,
      role text NOT NULL,
      password_hash text,
      disabled_at timestamptz
    );

    CREATE TABLE credentials (
      ${RECORD},
      person_id uuid NOT NULL REFERENCES people,
      kind text NOT NULL,
      digest text NOT NULL UNIQUE,
      name text,
      parent_id uuid REFERENCES credentials ON DELETE CASCADE,
      expires_at timestamptz,
      last_used_at timestamptz
    );
    CREATE INDEX ON credentials (person_id);
    CREATE INDEX ON credentials (parent_id);

    CREATE TABLE sign_in_attempts (key text PRIMARY KEY, count integer NOT NULL, ends_at timestamptz NOT NULL);
    CREATE INDEX ON sign_in_attempts (ends_at);

    CREATE TABLE requesters (
      work_id uuid NOT NULL,
      person_id uuid NOT NULL REFERENCES people,
      name text NOT NULL,
      PRIMARY KEY (work_id, person_id)
    );

    ALTER TABLE reviews ADD COLUMN reviewer_id uuid REFERENCES people;
    ALTER TABLE agent_tokens
      ADD COLUMN person_id uuid REFERENCES people,
      ADD COLUMN credential_id uuid REFERENCES credentials ON DELETE CASCADE;
    ALTER TABLE telegram_users ADD COLUMN person_id uuid REFERENCES people;
    ALTER TABLE telegram_pairings ADD COLUMN person_id uuid REFERENCES people;
  `;
}
