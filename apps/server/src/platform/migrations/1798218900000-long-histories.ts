import { SqlMigration } from './sql-migration';

/** Adds a row's share to the tallies, and takes back that of the row it replaces. */
function tally(table: string, columns: string, shares: (row: string) => string): string {
  const add = (row: string, sign: string, from = ''): string =>
    `INSERT INTO tallies SELECT name, label, ${sign}value FROM ${from} LATERAL (VALUES ${shares(row)}) share (name, label, value);`;
  return `
    CREATE FUNCTION tally_${table}() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        IF TG_OP <> 'INSERT' THEN ${add('OLD', '-')} END IF;
        IF TG_OP <> 'DELETE' THEN ${add('NEW', '')} END IF;
        RETURN NULL;
      END
    $$;
    CREATE TRIGGER tally AFTER INSERT OR DELETE OR UPDATE OF ${columns} ON ${table}
      FOR EACH ROW EXECUTE FUNCTION tally_${table}();
    ${add(table, '', `${table},`)}`;
}

/** Keeps lists, searches and monitoring from reading the whole history. */
export class LongHistories1798218900000 extends SqlMigration {
  protected readonly sql = `
    -- What pg_trgm would do, which may not be installed. A text that is too long to index gets {0}.
    CREATE FUNCTION trigrams(text) RETURNS integer[] IMMUTABLE STRICT COST 10000 LANGUAGE sql AS $$
      SELECT CASE WHEN length($1) > 20000 THEN '{0}' ELSE ARRAY(
        SELECT hashtext(substr(word, start, 3))
        FROM string_to_table(lower($1), ' ') word, generate_series(1, length(word) - 2) start) END
    $$;
    -- Each search reads the whole pending list.
    CREATE INDEX ON sessions USING gin (trigrams(prompt || ' ' || coalesce(description, '')))
      WITH (gin_pending_list_limit = 256);
    CREATE INDEX ON runs USING gin (trigrams(goal)) WITH (gin_pending_list_limit = 256);

    CREATE INDEX ON sessions (ended_at);
    CREATE INDEX ON validations (created_at);
    CREATE INDEX ON questions (closed_at);
    CREATE INDEX ON runs (status, position);
    CREATE INDEX ON run_plans (created_at) WHERE version > 1;
    CREATE INDEX ON chunk_evidence (created_at) WHERE attempt > 1;
    CREATE INDEX ON work_packages (status, position);
    CREATE INDEX ON turns (ended_at);
    CREATE INDEX ON turns (agent, ended_at) WHERE status IN ('SUCCEEDED', 'FAILED');

    -- Writers only insert here, so they never wait for each other. A reader folds the rows into their sums.
    CREATE TABLE tallies (name text NOT NULL, label text NOT NULL, value numeric NOT NULL);
    ${tally('sessions', 'status', (row) => `('sessions', ${row}.status, 1)`)}
    ${tally('validations', 'status', (row) => `('validations', ${row}.status, 1)`)}
    ${tally(
      'turns',
      'agent, input_tokens, output_tokens, cost_usd',
      (
        row,
      ) => `('input_tokens', ${row}.agent, ${row}.input_tokens), ('output_tokens', ${row}.agent, ${row}.output_tokens),
        ('cost_usd', ${row}.agent, coalesce(${row}.cost_usd, 0)::numeric)`,
    )}
  `;
}
