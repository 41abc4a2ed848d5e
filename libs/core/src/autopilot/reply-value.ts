import { CountersignError } from '../errors';
import { extractJson } from '../turns';

export function replyValue(reply: string): unknown {
  const found = extractJson(reply);
  if (found.ok) return found.value;
  throw new CountersignError('BAD_INPUT', found.problem);
}
