import { truncate } from '@countersign/core';
import type { TurnRequest } from './agent';

const HISTORY_TURNS = 5;
const HISTORY_TEXT_LENGTH = 40_000;

/** The conversation so far, for an agent that does not remember it: its start and its end. The prompt follows. */
export function recap(history: TurnRequest['history']): string[] {
  const earlier = history
    .filter((_, index) => index === 0 || index >= history.length - HISTORY_TURNS)
    .flatMap(({ prompt, reply }) => [
      `## Earlier prompt\n\n${truncate(prompt, HISTORY_TEXT_LENGTH)}`,
      `## Your reply to it\n\n${truncate(reply, HISTORY_TEXT_LENGTH)}`,
    ]);
  return earlier.length > 0 ? [...earlier, '## Present prompt'] : [];
}
