import { RECORD, SqlMigration } from './sql-migration';

export class Notifications1798198000000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE notifications (
      ${RECORD},
      kind text NOT NULL,
      title text NOT NULL,
      body text NOT NULL,
      path text NOT NULL,
      question_id uuid REFERENCES questions
    );
    CREATE INDEX ON notifications (position);
    CREATE INDEX ON notifications (question_id);

    CREATE TABLE deliveries (
      ${RECORD},
      notification_id uuid NOT NULL REFERENCES notifications,
      channel text NOT NULL,
      recipient text NOT NULL,
      status text NOT NULL,
      attempts integer NOT NULL,
      due_at timestamptz NOT NULL,
      error text,
      message_ids text[] NOT NULL,
      UNIQUE (notification_id, channel, recipient)
    );
    CREATE INDEX ON deliveries (channel, recipient, position);
    CREATE INDEX ON deliveries (position) WHERE status = 'PENDING';

    CREATE TABLE telegram_users (${RECORD}, telegram_id text NOT NULL UNIQUE, name text NOT NULL);

    CREATE TABLE telegram_pairings (code_digest text PRIMARY KEY, expires_at timestamptz NOT NULL);
  `;
}
