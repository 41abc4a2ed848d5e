import type { DiffSide } from '@countersign/api';
import type { PlacedCommentFragment } from './feedback.generated';

export interface CommentedLine {
  side: DiffSide;
  line: number;
  lineText: string;
}

/** A comment in a diff: one that is saved, or one that is still being written. */
export interface CommentView extends CommentedLine {
  key: string;
  path: string;
  /** False when the diff's trees do not have its line, whose number is then the one it had. */
  isPlaced: boolean;
  saved?: { body: string; author: string; createdAt: string; isSent: boolean; outdated: boolean };
}

export function toCommentView({ side, path, line, comment }: PlacedCommentFragment): CommentView {
  const { id: key, lineText, body, author, createdAt, reviewId, outdated } = comment;
  return {
    key,
    side,
    path,
    line: line ?? comment.line,
    lineText,
    isPlaced: line !== null,
    saved: { body, author, createdAt, outdated, isSent: reviewId !== null },
  };
}

/** The server follows a saved comment's line. A draft stays on its line only while that reads the same. */
export function belongsOn(
  { side, line, lineText, isPlaced, saved }: CommentView,
  shown: { oldNumber: number | null; newNumber: number | null; text: string },
): boolean {
  const number = side === 'OLD' ? shown.oldNumber : shown.newNumber;
  return isPlaced && number === line && (saved !== undefined || lineText === shown.text);
}
