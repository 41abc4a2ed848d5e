import { SqlMigration } from './sql-migration';

export class ProcessReports1798226000000 extends SqlMigration {
  protected readonly sql = `
    -- Not jsonb, which refuses some characters that a log may hold.
    CREATE TABLE process_reports (
      process_id uuid NOT NULL REFERENCES processes ON DELETE CASCADE,
      topic text NOT NULL,
      key text NOT NULL,
      value json NOT NULL,
      PRIMARY KEY (topic, key, process_id)
    );
  `;
}
