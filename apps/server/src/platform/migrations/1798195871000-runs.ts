import { RECORD, SqlMigration } from './sql-migration';

export class Runs1798195871000 extends SqlMigration {
  protected readonly sql = `
    CREATE TABLE runs (
      ${RECORD},
      project_id uuid NOT NULL REFERENCES projects,
      session_id uuid REFERENCES sessions,
      source_run_id uuid REFERENCES runs,
      goal text NOT NULL,
      mode text NOT NULL,
      approval text NOT NULL,
      dry_run boolean NOT NULL,
      agent text,
      max_iterations integer NOT NULL,
      max_parallel_steps integer NOT NULL,
      allowance jsonb NOT NULL,
      budget jsonb NOT NULL,
      status text NOT NULL,
      phase text NOT NULL,
      paused boolean NOT NULL,
      over_budget boolean NOT NULL,
      iteration integer NOT NULL,
      observations jsonb NOT NULL,
      reply_faults jsonb NOT NULL,
      was_referred boolean NOT NULL,
      turn_id uuid,
      conversation_id uuid,
      reproduction_id uuid REFERENCES validations,
      executor_id uuid,
      wakes integer NOT NULL,
      worked_ms bigint NOT NULL,
      working_since timestamptz,
      alarm_at timestamptz,
      checked jsonb,
      summary text,
      ended_at timestamptz
    );
    CREATE INDEX ON runs (position);
    CREATE INDEX ON runs (project_id, position);
    CREATE INDEX ON runs (session_id);
    -- A session has one run at a time.
    CREATE UNIQUE INDEX ON runs (session_id) WHERE ended_at IS NULL;

    -- The type json, unlike jsonb, keeps keys in the order in which their author wrote them.
    CREATE TABLE run_plans (
      ${RECORD},
      run_id uuid NOT NULL REFERENCES runs,
      version integer NOT NULL,
      source text NOT NULL,
      summary text,
      reproduction text,
      document json NOT NULL,
      sealed_document text,
      risk text NOT NULL,
      outcome text NOT NULL,
      feedback text,
      start_checkpoint_id uuid REFERENCES checkpoints,
      UNIQUE (run_id, version)
    );

    CREATE TABLE run_steps (
      ${RECORD},
      plan_id uuid NOT NULL REFERENCES run_plans,
      ordinal integer NOT NULL,
      key text NOT NULL,
      description text NOT NULL,
      tool text,
      skill text,
      input json NOT NULL,
      depends_on text[] NOT NULL,
      writes text[],
      timeout_ms integer NOT NULL,
      risk text NOT NULL,
      risk_reason text NOT NULL,
      status text NOT NULL,
      approved boolean,
      parked_at integer,
      deadline_ms bigint,
      output text,
      error text,
      started_at timestamptz,
      finished_at timestamptz,
      UNIQUE (plan_id, ordinal)
    );

    CREATE TABLE run_step_output (
      step_id uuid NOT NULL REFERENCES run_steps,
      end_offset integer NOT NULL,
      text text NOT NULL,
      PRIMARY KEY (step_id, end_offset)
    );
  `;
}
