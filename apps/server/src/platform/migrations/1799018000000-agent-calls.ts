import { SqlMigration } from './sql-migration';

export class AgentCalls1799018000000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE runs ADD model text, ADD effort text;
    ALTER TABLE conversations ADD requested_model text, ADD requested_effort text;
    ALTER TABLE turns ADD cache_read_tokens bigint NOT NULL DEFAULT 0,
      ADD cache_write_tokens bigint NOT NULL DEFAULT 0,
      ADD unread_diff_parts integer[];

    CREATE TABLE attachments (
      id uuid PRIMARY KEY,
      position bigint GENERATED ALWAYS AS IDENTITY,
      created_at timestamptz NOT NULL,
      project_id uuid NOT NULL REFERENCES projects ON DELETE CASCADE,
      session_id uuid REFERENCES sessions ON DELETE CASCADE,
      owner_id uuid NOT NULL,
      name text NOT NULL,
      media_type text NOT NULL,
      content bytea NOT NULL
    );
    CREATE INDEX ON attachments (owner_id);
    CREATE INDEX ON attachments (session_id);

    CREATE TABLE agent_calls (
      id uuid PRIMARY KEY,
      position bigint GENERATED ALWAYS AS IDENTITY,
      created_at timestamptz NOT NULL,
      turn_id uuid NOT NULL REFERENCES turns ON DELETE CASCADE,
      agent text NOT NULL,
      model text,
      input_tokens bigint NOT NULL DEFAULT 0,
      output_tokens bigint NOT NULL DEFAULT 0,
      cache_read_tokens bigint NOT NULL DEFAULT 0,
      cache_write_tokens bigint NOT NULL DEFAULT 0,
      cost_usd double precision,
      failure text
    );
    CREATE INDEX ON agent_calls (turn_id);
    CREATE INDEX ON agent_calls (created_at);
    CREATE INDEX ON agent_calls (agent, created_at);

    -- Of an earlier turn only the sum is known, and the tallies have it already.
    INSERT INTO agent_calls (id, created_at, turn_id, agent, model, input_tokens, output_tokens, cost_usd)
    SELECT gen_random_uuid(), coalesce(ended_at, created_at), id, agent, model, input_tokens, output_tokens, cost_usd
    FROM turns WHERE input_tokens + output_tokens > 0 OR cost_usd IS NOT NULL ORDER BY position;

    DROP FUNCTION tally_turns CASCADE;
    CREATE FUNCTION tally_agent_calls() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        INSERT INTO tallies VALUES ('input_tokens', NEW.agent, NEW.input_tokens),
          ('output_tokens', NEW.agent, NEW.output_tokens), ('cost_usd', NEW.agent, coalesce(NEW.cost_usd, 0));
        RETURN NULL;
      END
    $$;
    CREATE TRIGGER tally AFTER INSERT ON agent_calls FOR EACH ROW EXECUTE FUNCTION tally_agent_calls();
  `;
}
