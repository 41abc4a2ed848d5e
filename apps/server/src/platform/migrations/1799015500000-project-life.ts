import { RECORD, SqlMigration } from './sql-migration';

export class ProjectLife1799015500000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE runs ADD target_branch text;
    ALTER TABLE sessions ADD deleted_at timestamptz;

    -- A row is the intent to move a branch up to its upstream, and lasts until that has ended.
    CREATE TABLE fast_forwards (
      ${RECORD},
      project_id uuid NOT NULL REFERENCES projects,
      branch text NOT NULL,
      from_commit text NOT NULL,
      to_commit text NOT NULL
    );

    -- What each process must remove from its own disk, however late it hears of it. Only ids, and no content.
    CREATE TABLE erasures (
      ${RECORD},
      repository_id uuid NOT NULL,
      project_id uuid NOT NULL,
      erased_ids uuid[] NOT NULL,
      refs text[] NOT NULL
    );
  `;
}
