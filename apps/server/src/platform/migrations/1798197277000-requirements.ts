import { RECORD, SqlMigration } from './sql-migration';

export class Requirements1798197277000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE requirements (
      ${RECORD},
      project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
      run_id uuid UNIQUE,
      state jsonb NOT NULL,
      revision integer NOT NULL,
      turn_id uuid,
      plans jsonb NOT NULL
    );
    CREATE INDEX ON requirements (project_id, position);
  `;
}
