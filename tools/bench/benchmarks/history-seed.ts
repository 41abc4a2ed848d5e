import { range } from '../benchmark.ts';
import type { Product } from '../product.ts';

const OPEN_SESSIONS = 20;
/** So many sessions, the newest, are from the last 30 days. The others are from the year before. */
export const RECENT_SESSIONS = 1000;

const VERBS = 'Fix Add Remove Rename Test Document Simplify Cache Validate Translate'.split(' ');
const SUBJECTS = 'login checkout invoice search profile upload billing export session webhook'.split(' ');
const PARTS = 'form page query handler schema timeout button report limit email'.split(' ');

/** In 1 prompt of 100. */
export const RARE_WORD = 'accessibility';

/**
 * Sessions that have landed, each with a check and an answered question, are written by SQL. The open ones are
 * real: each has an edit, a passed check and a question that waits.
 */
export async function seedHistory(product: Product, total: number): Promise<void> {
  const { id: projectId } = await product.addProject({ 'countersign.yml': "checks:\n  test: 'true'\n" });
  await product.sql(...landedSessions(projectId, total - OPEN_SESSIONS));
  await Promise.all(
    range(OPEN_SESSIONS).map(async (index) => {
      const sessionId = await product.startSession(projectId, `Open work ${index}`);
      await product.applyChange(sessionId, { type: 'CREATE', path: `${index}.txt`, content: 'Work\n' });
      await product.validate(sessionId);
    }),
  );
  await product.until<{ questions: { totalCount: number } }>(
    '{ questions(filter: { status: [OPEN] }) { totalCount } }',
    {},
    ({ questions }) => questions.totalCount === OPEN_SESSIONS,
  );
}

function landedSessions(projectId: string, count: number): string[] {
  const oneOf = (words: string[], salt: string): string =>
    `('{${words.join()}}'::text[])[1 + abs(hashtext(n || '${salt}')) % ${words.length}]`;
  const recent = RECENT_SESSIONS - OPEN_SESSIONS;
  return [
    `INSERT INTO sessions (id, created_at, updated_at, ended_at, project_id, target_branch, prompt, status, started_by,
       commit_message, checkpoint_id, commit, tree, base_commit, base_tree, conflicts, oversized, copied_paths)
     SELECT gen_random_uuid(), at, at, at, '${projectId}', 'main', prompt, 'LANDED', 'Operator',
       prompt, gen_random_uuid(), hash, hash, hash, hash, '[]', '[]', '{}'
     FROM generate_series(${count}, 1, -1) n, LATERAL (SELECT
       md5(n::text) || '00000000' AS hash,
       now() - interval '1 day' * CASE WHEN n <= ${recent} THEN 29.0 * n / ${recent} ELSE 31 + 334.0 * n / ${count} END AS at,
       concat_ws(' ', ${oneOf(VERBS, 'verb')}, 'the', ${oneOf(SUBJECTS, 'subject')}, ${oneOf(PARTS, 'part')},
         CASE WHEN n % 100 = 0 THEN 'for ${RARE_WORD}' END, '(ticket ' || n || ')') AS prompt) made`,
    `INSERT INTO validations (id, created_at, session_id, project_id, kind, check_name, command, timeout_ms, commit, tree,
       base_commit, rules_commit, fingerprint, setup_key, status, attempt, duration_ms, dropped_bytes)
     SELECT gen_random_uuid(), created_at, id, project_id, 'CHECK', 'test', 'true', 1000, commit, tree,
       base_commit, base_commit, '', '', 'PASSED', 1, position % 1000, 0 FROM sessions ORDER BY position`,
    `INSERT INTO questions (id, created_at, closed_at, owner_kind, owner_id, session_id, kind, topic, subject, text,
       options, free_text, needs_comment, urgency, status, answer)
     SELECT gen_random_uuid(), created_at - interval '5 minutes', created_at, 'session', id, id, 'APPROVAL', 'landing', tree,
       'Land it?', '{approve,reject}', false, '{}', 3, 'ANSWERED', 'approve' FROM sessions ORDER BY position`,
  ];
}
