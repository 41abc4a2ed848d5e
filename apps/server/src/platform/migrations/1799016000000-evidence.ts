import { SqlMigration } from './sql-migration';

export class Evidence1799016000000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE validations ADD COLUMN variant text, ADD COLUMN retried_for jsonb, ADD COLUMN held_out_failures integer;
    CREATE INDEX validations_under_way ON validations (status) WHERE status IN ('QUEUED', 'RUNNING');
    CREATE INDEX validations_failed ON validations (project_id, check_name) WHERE status = 'FAILED';
    CREATE TABLE line_marks (
      session_id uuid NOT NULL REFERENCES sessions ON DELETE CASCADE,
      unit text NOT NULL,
      grounds text NOT NULL,
      status text NOT NULL,
      tests jsonb NOT NULL,
      reason text,
      PRIMARY KEY (session_id, unit, grounds)
    );
  `;
}
