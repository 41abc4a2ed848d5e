import { SqlMigration } from './sql-migration';

export class TestReports1798197400000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE validations ADD COLUMN files jsonb;
    CREATE TABLE test_reports (
      validation_id uuid PRIMARY KEY REFERENCES validations ON DELETE CASCADE,
      tests jsonb NOT NULL,
      fault text
    );
  `;
}
