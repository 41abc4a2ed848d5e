export const MOST_SESSIONS = 50;

// Each statement gives rows by day, from the time $1 until the time $2.

const JUDGED = "kind = 'CHECK' AND status IN ('PASSED', 'FAILED', 'TIMED_OUT')";
const EXECUTED = `${JUDGED} AND reused_from_id IS NULL AND duration_ms IS NOT NULL`;

const within = (time: string): string => `${time} >= $1 AND ${time} < $2`;
const dayOf = (time: string): string => `(${time} AT TIME ZONE 'UTC')::date`;

export const FIGURES = `
  WITH judged AS (
    SELECT session_id, tree, status, created_at,
      first_value(tree) OVER (PARTITION BY session_id ORDER BY position) AS first_tree,
      lag(status) OVER (PARTITION BY session_id, check_name ORDER BY position) AS previous
    FROM validations
    WHERE ${JUDGED} AND session_id IN (SELECT session_id FROM validations WHERE ${within('created_at')})
  ), authors AS (
    SELECT DISTINCT ON (c.session_id) c.session_id, t.agent FROM turns t JOIN conversations c ON c.id = t.conversation_id
    WHERE t.access = 'write' AND c.session_id IN (SELECT session_id FROM judged) ORDER BY c.session_id, t.position
  ), calls AS (
    SELECT a.agent, a.created_at, a.input_tokens, a.output_tokens, a.cost_usd, coalesce(c.session_id, r.session_id) AS session_id
    FROM agent_calls a JOIN turns t ON t.id = a.turn_id JOIN conversations c ON c.id = t.conversation_id
      LEFT JOIN runs r ON r.id = c.run_id
    WHERE ${within('a.created_at')}
  ), facts (measure, series, at, value, session_id) AS (
    SELECT 'LANDED', 'Sessions', ended_at, 1::float8, id FROM sessions WHERE status IN ('LANDED', 'REVERTED')
    UNION ALL
    SELECT 'FIRST_PASS', coalesce(agent, 'Your own command'), min(created_at), bool_and(status = 'PASSED')::int, session_id
    FROM judged LEFT JOIN authors USING (session_id) WHERE tree = first_tree AND previous IS NULL GROUP BY session_id, agent
    UNION ALL
    SELECT 'RETRIES', 'Checks', created_at, 1, session_id FROM judged WHERE previous <> 'PASSED'
    UNION ALL
    SELECT 'RETRIES', 'Plans', p.created_at, 1, r.session_id
    FROM run_plans p JOIN runs r ON r.id = p.run_id WHERE p.version > 1
    UNION ALL
    SELECT 'RETRIES', 'Chunks', min(e.created_at), 1, c.session_id
    FROM chunk_evidence e JOIN chunks c ON c.id = e.chunk_id WHERE e.attempt > 1
      AND c.id IN (SELECT chunk_id FROM chunk_evidence WHERE attempt > 1 AND ${within('created_at')})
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
  ), by_session AS (
    SELECT measure, series, ${dayOf('at')} AS day, session_id, sum(value) AS value
    FROM facts WHERE ${within('at')} GROUP BY 1, 2, 3, 4
  )
  SELECT measure, series, day::text, CASE measure WHEN 'FIRST_PASS' THEN avg(value) ELSE sum(value) END AS value,
    (array_remove(array_agg(s.id ORDER BY s.position DESC), NULL))[:${MOST_SESSIONS}] AS "sessionIds"
  FROM by_session LEFT JOIN sessions s ON s.id = session_id GROUP BY measure, series, day ORDER BY day, measure, series`;

/** A tree flaked on the day of a result that differs from an earlier one. */
export const CHECKS = `
  WITH executed AS (
    SELECT position, created_at, project_id, check_name, session_id, tree, duration_ms, EXISTS (
      SELECT FROM validations earlier
      WHERE (tree, fingerprint, setup_key, project_id, check_name) = (v.tree, v.fingerprint, v.setup_key, v.project_id, v.check_name)
        AND surroundings IS NOT DISTINCT FROM v.surroundings
        AND position < v.position AND ${EXECUTED} AND (status = 'PASSED') <> (v.status = 'PASSED')
    ) AS flaked
    FROM validations v WHERE ${EXECUTED} AND ${within('created_at')}
  )
  SELECT ${dayOf('created_at')}::text AS day, project_id AS "projectId", check_name AS check,
    json_agg(duration_ms) AS durations,
    (array_agg(session_id ORDER BY position DESC))[:${MOST_SESSIONS}] AS "sessionIds",
    coalesce(json_agg(json_build_object('tree', tree, 'sessionId', session_id) ORDER BY position DESC) FILTER (WHERE flaked), '[]') AS flakes
  FROM executed GROUP BY 1, 2, 3`;

/** When the oldest check was asked for that has no result yet. Its day is still open. */
export const OLDEST_UNDER_WAY = `SELECT min(created_at) AS since FROM validations WHERE status IN ('QUEUED', 'RUNNING')`;

export const PROMPTS = 'SELECT id, left(prompt, 500) AS prompt FROM sessions WHERE id = ANY($1)';
