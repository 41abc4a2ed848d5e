import { SESSION_RECORD, SqlMigration } from './sql-migration';

export class Screenshots1798199246000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE screenshots (
      ${SESSION_RECORD}, service text NOT NULL, path text NOT NULL, tree text NOT NULL,
      width integer NOT NULL, height integer NOT NULL, png bytea NOT NULL
    );
    CREATE INDEX ON screenshots (session_id);
  `;
}
