import { type Benchmark, inTurns, range } from '../benchmark.ts';

const ROUNDS = 100;

export const append: Benchmark = {
  name: 'append',
  description: `adding a note to a session, the median of ${ROUNDS}`,
  async measure(product) {
    const { id: projectId } = await product.addProject({ 'README.md': '# Benchmark\n' });
    const [long, short] = [await product.startSession(projectId), await product.startSession(projectId)];
    await product.sql(eventsUpTo(10_000, long), eventsUpTo(100, short), 'ANALYZE');
    const [value, atFew] = await inTurns(
      range(ROUNDS),
      (round) => product.addNote(long, `Note ${round}`),
      (round) => product.addNote(short, `Note ${round}`),
    );
    return [
      {
        label: 'At 10,000 events',
        value,
        unit: 'ms',
        baseline: { label: 'at 100', value: atFew },
        maxRatio: 1.5,
      },
    ];
  },
};

/** Notes with their journal entries, after the one entry of a new session. The hashes are made up. */
function eventsUpTo(count: number, sessionId: string): string {
  return `
    WITH entries AS (
      INSERT INTO journal_entries (id, aggregate_kind, aggregate_id, sequence, type, actor_kind, actor, payload_digest, hash, created_at)
      SELECT gen_random_uuid(), 'session', '${sessionId}', n, 'note.added', 'person', 'Operator', md5(n::text), md5(n::text), now()
      FROM generate_series(2, ${count}) n RETURNING id
    ), payloads AS (
      INSERT INTO journal_payloads (entry_id, salt, body) SELECT id, md5(id::text), '{"summary":"Noted.","data":{}}' FROM entries
    ), head AS (UPDATE journal_heads SET sequence = ${count} WHERE aggregate_id = '${sessionId}')
    INSERT INTO notes (id, created_at, session_id, level, message, author)
    SELECT id, now(), '${sessionId}', 'INFO', 'A note', 'Operator' FROM entries`;
}
