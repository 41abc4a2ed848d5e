// In each statement, $1 is the start of the first day.

/** Ends a statement whose `figure` has `session_ids`, with those sessions and the start of their prompts. */
const WITH_SESSIONS = `
  SELECT figure.*, counted.sessions FROM figure, LATERAL (
    SELECT coalesce(json_agg(json_build_object('id', id, 'title', left(prompt, 500))), '[]') AS sessions
    FROM (SELECT id, prompt FROM sessions WHERE id = ANY(figure.session_ids) ORDER BY position DESC LIMIT 50) s
  ) counted`;

const JUDGED = "kind = 'CHECK' AND status IN ('PASSED', 'FAILED', 'TIMED_OUT')";

export const FIGURES = `
  WITH judged AS (
    SELECT session_id, tree, status, created_at,
      first_value(tree) OVER (PARTITION BY session_id ORDER BY position) AS first_tree,
      lag(status) OVER (PARTITION BY session_id, check_name ORDER BY position) AS previous
    FROM validations
    WHERE ${JUDGED} AND session_id IN (SELECT session_id FROM validations WHERE created_at >= $1)
  ), authors AS (
    SELECT session_id, agent FROM (SELECT DISTINCT session_id FROM judged) s, LATERAL (
      SELECT t.agent FROM turns t JOIN conversations c ON c.id = t.conversation_id
      WHERE c.session_id = s.session_id AND t.access = 'write' ORDER BY t.position LIMIT 1
    ) author
  ), calls AS (
    SELECT a.agent, a.created_at, a.input_tokens, a.output_tokens, a.cost_usd, coalesce(c.session_id, r.session_id) AS session_id
    FROM agent_calls a JOIN turns t ON t.id = a.turn_id JOIN conversations c ON c.id = t.conversation_id
      LEFT JOIN runs r ON r.id = c.run_id
    WHERE a.created_at >= $1
  ), facts (measure, series, at, value, session_id) AS (
    SELECT 'LANDED', 'Sessions', ended_at, 1::float8, id FROM sessions WHERE status IN ('LANDED', 'REVERTED')
    UNION ALL
    SELECT 'FIRST_PASS', coalesce(agent, 'Your own command'), min(created_at), bool_and(status = 'PASSED')::int, session_id
    FROM judged LEFT JOIN authors USING (session_id) WHERE tree = first_tree GROUP BY session_id, agent
    UNION ALL
    SELECT 'RETRIES', 'Checks', created_at, 1, session_id FROM judged WHERE previous <> 'PASSED'
    UNION ALL
    SELECT 'RETRIES', 'Plans', p.created_at, 1, r.session_id
    FROM run_plans p JOIN runs r ON r.id = p.run_id WHERE p.version > 1
    UNION ALL
    SELECT 'RETRIES', 'Chunks', min(e.created_at), 1, c.session_id
    FROM chunk_evidence e JOIN chunks c ON c.id = e.chunk_id WHERE e.attempt > 1
      AND c.id IN (SELECT chunk_id FROM chunk_evidence WHERE attempt > 1 AND created_at >= $1)
    GROUP BY c.id, e.attempt
    UNION ALL
    SELECT 'WAITING', 'Time', closed_at, extract(epoch FROM closed_at - created_at) * 1000, session_id
    FROM questions WHERE status = 'ANSWERED'
    UNION ALL
    SELECT 'TOKENS', 'Input', created_at, input_tokens, session_id FROM calls WHERE input_tokens > 0
    UNION ALL
    SELECT 'TOKENS', 'Output', created_at, output_tokens, session_id FROM calls WHERE output_tokens > 0
    UNION ALL
    SELECT 'COST', agent, created_at, cost_usd, session_id FROM calls WHERE cost_usd IS NOT NULL
  ), figure AS (
    SELECT measure, series, to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD') AS day,
      CASE measure WHEN 'FIRST_PASS' THEN avg(value) ELSE sum(value) END AS value,
      array_agg(DISTINCT session_id) AS session_ids
    FROM facts WHERE at >= $1 GROUP BY 1, 2, 3
  ) ${WITH_SESSIONS} ORDER BY day, measure, series`;

const EXECUTED_CHECKS = `
  SELECT project_id, check_name, session_id, tree, fingerprint, setup_key, surroundings, status, duration_ms FROM validations
  WHERE ${JUDGED} AND reused_from_id IS NULL AND duration_ms IS NOT NULL AND created_at >= $1`;

function topChecks(source: string, value: string): string {
  return `
    WITH figure AS (
      SELECT p.name AS project, check_name AS check, (${value})::float8 AS value,
        array_agg(DISTINCT session_id) AS session_ids
      FROM (${source}) v JOIN projects p ON p.id = v.project_id
      GROUP BY p.id, check_name ORDER BY 3 DESC LIMIT 10
    ) ${WITH_SESSIONS} ORDER BY value DESC`;
}

export const SLOWEST_CHECKS = topChecks(
  EXECUTED_CHECKS,
  'percentile_cont(0.5) WITHIN GROUP (ORDER BY duration_ms)',
);

export const FLAKIEST_CHECKS = topChecks(
  `SELECT project_id, check_name, tree, unnest(array_agg(session_id)) AS session_id FROM (${EXECUTED_CHECKS}) executed
   GROUP BY project_id, check_name, tree, fingerprint, setup_key, surroundings
   HAVING bool_or(status = 'PASSED') AND bool_or(status <> 'PASSED')`,
  'count(DISTINCT tree)',
);
