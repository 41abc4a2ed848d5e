import type { DiffItem, DiffLine, Gap } from './diff-lines';

export type DiffLayout = 'split' | 'unified';

export interface LineRow {
  readonly kind: 'lines';
  /** One line when unified; the old and the new side when split. */
  readonly cells: readonly (DiffLine | null)[];
}

export type DiffRow = LineRow | Gap;

export function toRows(items: readonly DiffItem[], layout: DiffLayout): DiffRow[] {
  return items.flatMap((item): DiffRow | [] => {
    if (item.kind === 'gap') return item;
    if (layout === 'unified') return { kind: 'lines', cells: [item] };
    if (item.kind === 'unchanged') return { kind: 'lines', cells: [item, item] };
    if (item.kind === 'removed') return { kind: 'lines', cells: [item, item.counterpart ?? null] };
    return item.counterpart ? [] : { kind: 'lines', cells: [null, item] };
  });
}

export function chunk<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
