import { SESSION_RECORD, SqlMigration } from './sql-migration';

export class Undos1798196000000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE undos (${SESSION_RECORD} UNIQUE, undone_session_id uuid NOT NULL REFERENCES sessions);
    CREATE INDEX ON undos (undone_session_id);
  `;
}
