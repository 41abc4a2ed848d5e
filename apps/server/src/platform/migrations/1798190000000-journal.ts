import { SqlMigration } from './sql-migration';

export class Journal1798190000000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE journal_heads (
      aggregate_kind text NOT NULL,
      aggregate_id uuid NOT NULL,
      sequence integer NOT NULL,
      hash text NOT NULL,
      PRIMARY KEY (aggregate_kind, aggregate_id)
    );

    CREATE TABLE journal_entries (
      id uuid PRIMARY KEY,
      aggregate_kind text NOT NULL,
      aggregate_id uuid NOT NULL,
      sequence integer NOT NULL,
      type text NOT NULL,
      actor_kind text NOT NULL,
      actor text NOT NULL,
      payload_digest text NOT NULL,
      hash text NOT NULL,
      created_at timestamptz NOT NULL,
      UNIQUE (aggregate_kind, aggregate_id, sequence)
    );

    CREATE TABLE journal_payloads (
      entry_id uuid PRIMARY KEY REFERENCES journal_entries,
      salt text NOT NULL,
      body text NOT NULL
    );

    CREATE FUNCTION refuse_journal_change() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN RAISE EXCEPTION 'The journal is append-only.'; END
    $$;
    CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON journal_entries
      EXECUTE FUNCTION refuse_journal_change();
  `;
}
