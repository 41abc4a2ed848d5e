import type { TurnRequest } from './agent';

/** Asks in words for what structured output would enforce. Empty when any reply will do. */
export function replyFormat(schema: TurnRequest['replySchema']): string {
  if (schema === null) return '';
  return `End with one JSON value that matches this JSON Schema, and write nothing after it:\n${JSON.stringify(schema)}`;
}
