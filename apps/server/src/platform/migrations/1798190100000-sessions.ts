import { RECORD, SESSION_RECORD, SqlMigration } from './sql-migration';

export class Sessions1798190100000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE repositories (
      ${RECORD},
      location text NOT NULL,
      object_format text NOT NULL,
      UNIQUE (location, object_format)
    );

    CREATE TABLE projects (
      ${RECORD},
      repository_id uuid NOT NULL REFERENCES repositories,
      name text NOT NULL,
      path text NOT NULL UNIQUE,
      root text NOT NULL,
      subdirectory text NOT NULL,
      target_branch text NOT NULL
    );

    CREATE TABLE sessions (
      ${RECORD},
      project_id uuid NOT NULL REFERENCES projects,
      target_branch text NOT NULL,
      prompt text NOT NULL,
      description text,
      change_type text,
      metadata jsonb,
      status text NOT NULL,
      started_by text NOT NULL,
      driver text,
      commit_message text NOT NULL,
      checkpoint_id uuid NOT NULL,
      commit text NOT NULL,
      tree text NOT NULL,
      base_commit text NOT NULL,
      base_tree text NOT NULL,
      conflicts jsonb NOT NULL,
      oversized jsonb NOT NULL,
      copied_paths text[] NOT NULL,
      obstacle jsonb,
      landed_commit text,
      branch text,
      branch_commit text,
      summary jsonb,
      updated_at timestamptz NOT NULL,
      ended_at timestamptz
    );
    CREATE INDEX ON sessions (position);
    CREATE INDEX ON sessions (project_id, position);
    CREATE INDEX ON sessions (status, position);

    CREATE TABLE plan_steps (${SESSION_RECORD}, title text NOT NULL, details text);
    CREATE INDEX ON plan_steps (session_id, position);

    CREATE TABLE notes (${SESSION_RECORD}, level text NOT NULL, message text NOT NULL, author text NOT NULL);
    CREATE INDEX ON notes (session_id, position);

    CREATE TABLE checkpoints (
      ${SESSION_RECORD},
      number integer NOT NULL,
      kind text NOT NULL,
      description text NOT NULL,
      commit text NOT NULL,
      tree text NOT NULL,
      base_commit text NOT NULL,
      base_tree text NOT NULL,
      conflicts jsonb NOT NULL,
      UNIQUE (session_id, number)
    );

    CREATE TABLE change_batches (
      ${SESSION_RECORD},
      description text,
      changes jsonb NOT NULL,
      checkpoint_id uuid REFERENCES checkpoints,
      error text
    );
    CREATE INDEX ON change_batches (session_id, position);

    CREATE TABLE validations (
      ${SESSION_RECORD},
      project_id uuid NOT NULL REFERENCES projects,
      kind text NOT NULL,
      check_name text,
      command text NOT NULL,
      sealed_command text,
      timeout_ms integer NOT NULL,
      commit text NOT NULL,
      tree text NOT NULL,
      base_commit text NOT NULL,
      rules_commit text NOT NULL,
      fingerprint text NOT NULL,
      setup_key text NOT NULL,
      status text NOT NULL,
      attempt integer NOT NULL,
      exit_code integer,
      duration_ms integer,
      error text,
      dropped_bytes bigint NOT NULL,
      reused_from_id uuid REFERENCES validations,
      changed_tree text,
      commit_message text,
      started_at timestamptz,
      finished_at timestamptz
    );
    CREATE INDEX ON validations (session_id, position);
    CREATE INDEX ON validations (tree, fingerprint);

    CREATE TABLE validation_output (
      validation_id uuid NOT NULL REFERENCES validations,
      end_offset integer NOT NULL,
      stream text NOT NULL,
      text text NOT NULL,
      PRIMARY KEY (validation_id, end_offset)
    );

    CREATE TABLE questions (
      ${RECORD},
      owner_kind text NOT NULL,
      owner_id uuid NOT NULL,
      session_id uuid REFERENCES sessions,
      run_id uuid,
      work_package_id uuid,
      kind text NOT NULL,
      topic text NOT NULL,
      subject text NOT NULL,
      text text NOT NULL,
      details text,
      options text[] NOT NULL,
      free_text boolean NOT NULL,
      needs_comment text[] NOT NULL,
      urgency integer NOT NULL,
      status text NOT NULL,
      answer text,
      comment text,
      answered_by text,
      withdrawn_because text,
      closed_at timestamptz
    );
    CREATE INDEX ON questions (status, urgency, position);
    CREATE INDEX ON questions (owner_id);
    CREATE INDEX ON questions (session_id);
    CREATE INDEX ON questions (run_id);
    CREATE INDEX ON questions (work_package_id);

    CREATE TABLE reviews (
      ${SESSION_RECORD},
      decision text NOT NULL,
      checkpoint_id uuid NOT NULL REFERENCES checkpoints,
      base_commit text NOT NULL,
      tree text NOT NULL,
      waivers jsonb NOT NULL,
      reason text,
      reviewer text NOT NULL,
      carried_from_id uuid REFERENCES reviews
    );
    CREATE INDEX ON reviews (session_id, position);

    CREATE TABLE landings (
      ${SESSION_RECORD},
      repository_id uuid NOT NULL REFERENCES repositories,
      branch text NOT NULL,
      status text NOT NULL,
      from_commit text,
      to_commit text,
      lost_races integer NOT NULL
    );
    CREATE INDEX ON landings (repository_id, branch, position) WHERE status IN ('QUEUED', 'MOVING');
    -- A session is in a queue once, and lands once.
    CREATE UNIQUE INDEX ON landings (session_id) WHERE status <> 'STOPPED';
  `;
}
