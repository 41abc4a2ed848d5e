import { RECORD, SqlMigration } from './sql-migration';

export class Conversations1798195200000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE conversations (
      ${RECORD},
      owner_kind text NOT NULL,
      owner_id uuid NOT NULL,
      project_id uuid NOT NULL REFERENCES projects,
      session_id uuid REFERENCES sessions,
      run_id uuid,
      work_package_id uuid,
      role text NOT NULL,
      requested_agent text,
      agent text NOT NULL,
      parent_turn_id uuid,
      parent_key text UNIQUE,
      depth integer NOT NULL,
      revision integer NOT NULL
    );
    CREATE INDEX ON conversations (owner_id);
    CREATE INDEX ON conversations (session_id);
    CREATE INDEX ON conversations (run_id);
    CREATE INDEX ON conversations (work_package_id);
    CREATE INDEX ON conversations (parent_turn_id);

    CREATE TABLE agent_states (
      conversation_id uuid NOT NULL REFERENCES conversations,
      key text NOT NULL,
      sealed text NOT NULL,
      PRIMARY KEY (conversation_id, key)
    );

    CREATE TABLE turns (
      ${RECORD},
      conversation_id uuid NOT NULL REFERENCES conversations,
      owner_id uuid NOT NULL,
      role text NOT NULL,
      agent text NOT NULL,
      model text,
      instructions text NOT NULL,
      prompt text NOT NULL,
      access text NOT NULL,
      commit text,
      reply_schema json,
      may_ask boolean NOT NULL,
      context_ids jsonb,
      status text NOT NULL,
      waiting_for text,
      waiting_until timestamptz,
      paused boolean NOT NULL,
      woken boolean NOT NULL,
      job integer NOT NULL,
      attempt integer NOT NULL,
      begun_by text[] NOT NULL,
      steering text[] NOT NULL,
      reply text,
      failure jsonb,
      input_tokens bigint NOT NULL,
      output_tokens bigint NOT NULL,
      cost_usd double precision,
      started_at timestamptz,
      ended_at timestamptz
    );
    CREATE INDEX ON turns (conversation_id, position);
    CREATE INDEX ON turns (owner_id) WHERE ended_at IS NULL;

    ALTER TABLE questions ADD turn_id uuid REFERENCES turns;

    CREATE TABLE transcript_entries (
      ${RECORD},
      conversation_id uuid NOT NULL REFERENCES conversations,
      turn_id uuid NOT NULL REFERENCES turns,
      key text NOT NULL,
      revision integer NOT NULL,
      kind text NOT NULL,
      text text NOT NULL,
      status text,
      input text,
      output text,
      plan jsonb,
      UNIQUE (turn_id, key)
    );
    CREATE INDEX ON transcript_entries (conversation_id, revision);
  `;
}
