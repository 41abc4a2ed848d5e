import { shortId } from '@countersign/core';
import { type Line, oneLine, paint, words } from '../kit';
import type { CapturedFragment } from './sessions.generated';

/** What a person's prompt or answers had remembered, each with its undo, by the memory's id. */
export function capturedLines(session: CapturedFragment | null): Map<string, Line> {
  const captured = (session?.memories ?? []).filter(
    ({ kind, memory }) => kind === 'CAPTURED' && memory.source === 'EXPLICIT',
  );
  return new Map(
    captured.map(({ memory: { id, scope, text } }) => [
      id,
      [
        `Remembered for the ${words(scope)}: ${oneLine(text)}`,
        paint('dim', ` (undo: countersign memory forget ${shortId(id)})`),
      ],
    ]),
  );
}
