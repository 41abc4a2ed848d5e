import { RECORD, SESSION_RECORD, SqlMigration } from './sql-migration';

export class Forges1799017000000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE sessions ADD forge_wait text;
    ALTER TABLE landings ADD asks_pull_request boolean NOT NULL DEFAULT false;
    CREATE INDEX ON sessions (landed_commit) WHERE landed_commit IS NOT NULL;

    CREATE TABLE forge_branches (
      repository_id uuid NOT NULL REFERENCES repositories,
      branch text NOT NULL,
      head text NOT NULL,
      PRIMARY KEY (repository_id, branch)
    );

    CREATE TABLE pull_requests (
      ${SESSION_RECORD},
      remote text,
      branch text NOT NULL,
      number integer,
      url text,
      state text NOT NULL,
      head_commit text,
      kept_commit text,
      proposals jsonb NOT NULL,
      published_for text,
      is_withdrawn boolean NOT NULL,
      is_queued boolean NOT NULL,
      standing jsonb NOT NULL,
      feedback jsonb NOT NULL,
      attempts integer NOT NULL,
      merged_commit text,
      unchecked text,
      problem text,
      is_settled boolean NOT NULL,
      pushed_at timestamptz NOT NULL,
      changed_at timestamptz NOT NULL,
      look_at timestamptz
    );
    CREATE INDEX ON pull_requests (session_id);
    CREATE UNIQUE INDEX ON pull_requests (session_id) WHERE NOT is_settled;

    CREATE TABLE issues (
      ${RECORD},
      project_id uuid NOT NULL REFERENCES projects,
      url text NOT NULL UNIQUE,
      number integer NOT NULL,
      run_id uuid REFERENCES runs,
      requirement_id uuid REFERENCES requirements,
      problem text,
      progress text,
      is_settled boolean NOT NULL
    );
  `;
}
