import type { DiffItem, DiffLine, Gap } from './diff-lines';

export type DiffLayout = 'split' | 'unified';

interface LineRow {
  readonly kind: 'lines';
  /** One line when unified; the old and the new side when split. */
  readonly cells: readonly (DiffLine | null)[];
}

export type DiffRow = LineRow | Gap;

export function toRows(items: readonly DiffItem[], layout: DiffLayout): DiffRow[] {
  if (layout === 'split') return toSplitRows(items);
  return items.map((item) => (item.kind === 'gap' ? item : { kind: 'lines', cells: [item] }));
}

function toSplitRows(items: readonly DiffItem[]): DiffRow[] {
  const rows: DiffRow[] = [];
  // Removed lines come first in a diff, so they wait for the added lines that belong above or beside them.
  const waiting: DiffLine[] = [];
  const release = (count: number): void => {
    for (const line of waiting.splice(0, count))
      rows.push({ kind: 'lines', cells: [line, line.counterpart ?? null] });
  };
  for (const item of items) {
    if (item.kind === 'removed') waiting.push(item);
    else if (item.kind !== 'added') {
      release(waiting.length);
      rows.push(item.kind === 'gap' ? item : { kind: 'lines', cells: [item, item] });
    } else if (item.counterpart) release(waiting.indexOf(item.counterpart) + 1);
    else rows.push({ kind: 'lines', cells: [null, item] });
  }
  release(waiting.length);
  return rows;
}
