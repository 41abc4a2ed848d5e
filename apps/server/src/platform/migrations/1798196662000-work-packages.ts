import { RECORD, SqlMigration } from './sql-migration';

export class WorkPackages1798196662000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE work_packages (
      ${RECORD},
      project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
      requirement_id uuid,
      settings jsonb NOT NULL,
      version integer NOT NULL,
      status text NOT NULL,
      stop_reason text,
      branch text,
      base_commit text,
      review_session_id uuid REFERENCES sessions,
      passed_stops text[] NOT NULL,
      paused boolean NOT NULL,
      finishing boolean NOT NULL,
      close_requested boolean NOT NULL,
      declined text,
      fault text,
      budget jsonb NOT NULL,
      active_ms bigint NOT NULL,
      active_since timestamptz,
      archived_at timestamptz
    );
    CREATE INDEX ON work_packages (project_id, position);

    CREATE TABLE chunks (
      ${RECORD},
      work_package_id uuid NOT NULL REFERENCES work_packages ON DELETE CASCADE,
      rank integer NOT NULL,
      definition jsonb NOT NULL,
      origin text NOT NULL,
      emergency_reason text,
      debt_id uuid,
      status text NOT NULL,
      attempts integer NOT NULL,
      attempt_limit integer NOT NULL,
      researched boolean NOT NULL,
      brief jsonb,
      hold jsonb,
      guidance text[] NOT NULL,
      session_id uuid UNIQUE REFERENCES sessions,
      turn jsonb
    );
    CREATE INDEX ON chunks (work_package_id);

    CREATE TABLE chunk_evidence (
      ${RECORD},
      chunk_id uuid NOT NULL REFERENCES chunks ON DELETE CASCADE,
      attempt integer NOT NULL,
      role text NOT NULL,
      kind text NOT NULL,
      text text NOT NULL,
      verdict jsonb,
      turn_id uuid,
      base_commit text,
      tree text
    );
    CREATE INDEX ON chunk_evidence (chunk_id);

    CREATE TABLE debts (
      ${RECORD},
      project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
      work_package_id uuid REFERENCES work_packages ON DELETE SET NULL,
      found_in text,
      kind text NOT NULL,
      text text NOT NULL,
      blocking boolean NOT NULL,
      status text NOT NULL,
      note text,
      registered_by text NOT NULL
    );
    CREATE INDEX ON debts (project_id, position);

    ALTER TABLE sessions
      ADD COLUMN work_package_id uuid,
      ADD COLUMN extra_checks text[],
      ADD COLUMN merge_head text;
    CREATE INDEX ON sessions (work_package_id) WHERE work_package_id IS NOT NULL;
  `;
}
