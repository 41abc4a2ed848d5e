import { RECORD, SESSION_RECORD, SqlMigration } from './sql-migration';

export class Memory1798195751000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE memories (
      ${RECORD},
      fingerprint text COLLATE "C" NOT NULL UNIQUE,
      project_id uuid REFERENCES projects,
      repository_id uuid,
      text text NOT NULL,
      scope text NOT NULL,
      source text NOT NULL,
      confidence double precision NOT NULL,
      domain text,
      valid_until timestamptz,
      conflict_group text,
      source_priority integer NOT NULL,
      related_ids uuid[] NOT NULL,
      embedding_model text NOT NULL DEFAULT '',
      embedding bytea
    );
    CREATE UNIQUE INDEX ON memories (position);
    CREATE INDEX ON memories (embedding_model);
    CREATE INDEX ON memories (valid_until) WHERE valid_until IS NOT NULL;
    CREATE INDEX ON memories (conflict_group) WHERE conflict_group IS NOT NULL;
    CREATE INDEX ON memories USING gin (related_ids) WHERE related_ids <> '{}';

    -- A row outlives its memory: that is how another process learns of the deletion.
    CREATE TABLE memory_revisions (memory_id uuid PRIMARY KEY, revision bigserial UNIQUE);

    CREATE TABLE memory_uses (
      ${SESSION_RECORD},
      memory_id uuid NOT NULL REFERENCES memories,
      kind text NOT NULL,
      roles text[] NOT NULL,
      UNIQUE (session_id, memory_id, kind)
    );
    CREATE INDEX ON memory_uses (memory_id);

    CREATE TABLE memory_quotes (
      memory_id uuid NOT NULL REFERENCES memories,
      owner_id uuid NOT NULL,
      PRIMARY KEY (memory_id, owner_id)
    );

    CREATE TABLE memory_findings (
      position bigserial PRIMARY KEY,
      project_id uuid NOT NULL REFERENCES projects,
      term_digests text[] NOT NULL
    );
    CREATE INDEX ON memory_findings (project_id, position);
  `;
}
