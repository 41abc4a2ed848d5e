import { SqlMigration } from './sql-migration';

export class Team1798219500000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE processes (
      id uuid PRIMARY KEY,
      host text NOT NULL,
      role text NOT NULL,
      version text NOT NULL,
      token_digest text NOT NULL,
      workers jsonb NOT NULL DEFAULT '{}',
      draining boolean NOT NULL DEFAULT false,
      expelled boolean NOT NULL DEFAULT false,
      started_at timestamptz NOT NULL DEFAULT now(),
      seen_at timestamptz NOT NULL DEFAULT now()
    );

    CREATE TABLE leases (
      key text PRIMARY KEY,
      process_id uuid NOT NULL REFERENCES processes ON DELETE CASCADE,
      token uuid NOT NULL
    );

    -- What each store has gained, in order. A row without data names objects that are elsewhere.
    CREATE TABLE packs (
      id uuid PRIMARY KEY,
      position bigserial NOT NULL,
      repository_id uuid NOT NULL REFERENCES repositories,
      process_id uuid NOT NULL,
      ref text NOT NULL,
      object text NOT NULL,
      data bytea,
      UNIQUE (repository_id, ref, object)
    );
    CREATE INDEX ON packs (repository_id, position);
    -- A pack is compressed already, and is read in slices.
    ALTER TABLE packs ALTER data SET STORAGE EXTERNAL;

    CREATE TABLE shared_secrets (name text PRIMARY KEY, sealed text NOT NULL);

    ALTER TABLE projects ADD url text;
  `;
}
