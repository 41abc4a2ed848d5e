import { SqlMigration } from './sql-migration';

export class PresentTruth1799019500000 extends SqlMigration {
  protected readonly sql = `
    ALTER TABLE work_packages ADD set_aside text[] NOT NULL DEFAULT '{}';

    ALTER TABLE chunks ADD split_from text;
    UPDATE chunks part SET split_from = whole.definition->>'key'
    FROM chunks whole JOIN chunk_evidence ON chunk_id = whole.id
    WHERE whole.work_package_id = part.work_package_id AND whole.status = 'CANCELLED' AND whole.id <> part.id
      AND kind = 'DECISION' AND part.definition->>'key' = ANY (
        string_to_array(substring(text FROM '^Split it into (.*)[.]$'), ', ')
      );

    ALTER TABLE debts ADD chunk_id uuid;
    UPDATE debts SET chunk_id = (
      SELECT id FROM chunks WHERE debt_id = debts.id AND chunks.status <> 'CANCELLED'
        AND (chunks.status = 'DONE') = (debts.status = 'RESOLVED')
      ORDER BY position DESC LIMIT 1
    ) WHERE status IN ('SCHEDULED', 'RESOLVED');

    -- In a chain of undos, every other session is in force, counting from the last.
    WITH RECURSIVE chain (id, is_in_force) AS (
      SELECT id, true FROM sessions WHERE status = 'LANDED'
      UNION SELECT undone_session_id, NOT is_in_force FROM undos JOIN chain ON chain.id = session_id
    )
    UPDATE sessions SET status = 'LANDED' FROM chain
    WHERE chain.id = sessions.id AND is_in_force AND status = 'REVERTED';

    ALTER TABLE memory_uses ADD corrected_at timestamptz;
    UPDATE memory_uses SET corrected_at = corrections.at FROM (
      SELECT (body::jsonb #>> '{data,memoryIds,0}')::uuid AS memory_id, max(created_at) AS at
      FROM journal_entries JOIN journal_payloads ON entry_id = id
      WHERE aggregate_kind = 'memory' AND type = 'memory.saved' AND body LIKE '%"Corrected memory %' GROUP BY 1
    ) corrections
    WHERE corrections.memory_id = memory_uses.memory_id AND corrections.at > memory_uses.created_at;

    CREATE TABLE ended_cookies (digest text PRIMARY KEY, expires_at timestamptz NOT NULL);
  `;
}
