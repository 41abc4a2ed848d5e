import { SESSION_RECORD, SqlMigration } from './sql-migration';

export class Feedback1798197048000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE line_comments (
      ${SESSION_RECORD},
      side text NOT NULL,
      tree text NOT NULL,
      path text NOT NULL,
      line integer NOT NULL,
      line_text text NOT NULL,
      on_removed_line boolean NOT NULL,
      body text NOT NULL,
      author text NOT NULL,
      review_id uuid REFERENCES reviews
    );
    CREATE INDEX ON line_comments (session_id);
  `;
}
