import type { PageInfo } from '@countersign/api';
import { type Line, oneLine, paint, render, shellWord } from './text';

/** Aligns cells in columns. The last is not padded, so free text belongs there. */
export function columns(rows: Line[][]): Line[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? oneLine(cell) : cell)));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, widthOf(cell))));
  }
  return cells.map((row) => {
    const last = row.findLastIndex((cell) => widthOf(cell) > 0);
    return row
      .slice(0, last + 1)
      .map((cell, index) =>
        index === last ? cell : [cell, ' '.repeat((widths[index] ?? 0) - widthOf(cell) + 2)],
      );
  });
}

export function table(headings: string[], rows: Line[][]): Line[] {
  return columns([headings.map((heading) => paint('dim', heading.toUpperCase())), ...rows]);
}

export function nextPageHint({ hasNextPage, endCursor }: PageInfo): Line[] {
  return hasNextPage && endCursor
    ? [paint('dim', `There are more: add --after ${shellWord(endCursor)}`)]
    : [];
}

function widthOf(cell: Line): number {
  return render(cell, false).length;
}
