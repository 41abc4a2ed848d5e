import type { FileView } from '../model/file-view';

/** Of a line that does not wrap. These only size placeholders, so the styles may differ a little. */
export const ROW_HEIGHT = 20;
export const ROWS_PER_BLOCK = 80;
const HEADER_HEIGHT = 42;
const MESSAGE_HEIGHT = 64;
const TYPICAL_CONTEXT_ROWS = 8;

export function estimateBodyHeight(file: FileView): number {
  if (file.large || file.withoutLines) return MESSAGE_HEIGHT;
  const context = file.status === 'ADDED' || file.status === 'DELETED' ? 0 : TYPICAL_CONTEXT_ROWS;
  return (file.additions + file.deletions + context) * ROW_HEIGHT;
}

export function estimateFileHeight(file: FileView, viewed: boolean): number {
  return HEADER_HEIGHT + (viewed ? 0 : estimateBodyHeight(file));
}
