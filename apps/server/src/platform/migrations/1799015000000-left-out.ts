import { SqlMigration } from './sql-migration';

export class LeftOut1799015000000 extends SqlMigration {
  protected readonly sql = `ALTER TABLE sessions ADD left_out jsonb NOT NULL DEFAULT '[]'`;
}
