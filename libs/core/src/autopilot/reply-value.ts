import { CountersignError } from '../errors';
import { extractJson, withoutThinking } from '../turns';

const VERDICT = /"verdict"\s*:\s*"(PASS|BLOCKED)"/gi;

export function replyValue(reply: string): unknown {
  // A reviewer may quote a PASS that the author of the work wrote, and that must not be taken for its own.
  const verdicts = [...(withoutThinking(reply) ?? '').matchAll(VERDICT)].map(([, word]) =>
    word?.toUpperCase(),
  );
  if (new Set(verdicts).size > 1)
    throw new CountersignError(
      'BAD_INPUT',
      'The reply holds both a PASS and a BLOCKED. Send only your own verdict.',
    );
  const found = extractJson(reply);
  if (found.ok) return found.value;
  throw new CountersignError('BAD_INPUT', found.problem);
}
