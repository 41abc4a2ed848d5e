import { pairLines } from './pairing';

export interface Hunk {
  readonly oldStart: number;
  readonly newStart: number;
  readonly heading: string;
  readonly lines: readonly string[];
}

export interface DiffLine {
  readonly kind: 'added' | 'removed' | 'unchanged';
  readonly text: string;
  readonly oldNumber: number | null;
  readonly newNumber: number | null;
  noNewline?: boolean;
  /** The line that replaces this one, or that it replaces. */
  counterpart?: DiffLine;
}

/** Unchanged lines that are not shown. */
export interface Gap {
  readonly kind: 'gap';
  /** The index of the hunk below it. */
  readonly index: number;
  /** Null at the end of a file whose length is not known yet. */
  readonly size: number | null;
  readonly heading: string;
  readonly position: 'start' | 'between' | 'end';
}

export type DiffItem = DiffLine | Gap;

/** How many lines of a gap are shown at its top and at its bottom. */
export interface Revealed {
  readonly top: number;
  readonly bottom: number;
}

export interface Context {
  /** The new version of the file. */
  readonly lines: readonly string[];
  readonly revealed: ReadonlyMap<number, Revealed>;
}

export const CONTEXT_LINES = 3;

export function splitLines(content: string): string[] {
  const lines = content.split('\n');
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/** A file's numbered lines in unified order, with the gaps between its hunks. */
export function toDiffItems(hunks: readonly Hunk[], truncated: boolean, context?: Context): DiffItem[] {
  const parts: DiffItem[][] = [];
  let next = { old: 1, new: 1 };
  for (const [index, hunk] of hunks.entries()) {
    const position = index === 0 ? 'start' : 'between';
    const size = hunk.newStart - next.new;
    parts.push(fillGap({ kind: 'gap', index, size, heading: hunk.heading, position }, next, context));
    const lines = numberLines(hunk);
    parts.push(lines);
    next = {
      old: hunk.oldStart + lines.filter((line) => line.kind !== 'added').length,
      new: hunk.newStart + lines.filter((line) => line.kind !== 'removed').length,
    };
  }
  if (!truncated && mayContinue(hunks.at(-1))) {
    const size = context ? context.lines.length - next.new + 1 : null;
    parts.push(
      fillGap({ kind: 'gap', index: hunks.length, size, heading: '', position: 'end' }, next, context),
    );
  }
  return parts.flat();
}

/** Git gives fewer lines of context than asked for only at the end of a file. */
function mayContinue(last: Hunk | undefined): boolean {
  return last?.lines.slice(-CONTEXT_LINES).every((line) => line.startsWith(' ')) ?? false;
}

function fillGap(gap: Gap, start: { old: number; new: number }, context?: Context): DiffItem[] {
  if (gap.size !== null && gap.size <= 0) return [];
  const revealed = context?.revealed.get(gap.index);
  if (!context || !revealed || gap.size === null) return [gap];

  const unchanged = (from: number, count: number): DiffLine[] =>
    Array.from({ length: count }, (_, offset) => ({
      kind: 'unchanged',
      text: context.lines[start.new + from + offset - 1] ?? '',
      oldNumber: start.old + from + offset,
      newNumber: start.new + from + offset,
    }));
  const size = gap.size - revealed.top - revealed.bottom;
  if (size <= 0) return unchanged(0, gap.size);
  return [
    ...unchanged(0, revealed.top),
    { ...gap, size },
    ...unchanged(revealed.top + size, revealed.bottom),
  ];
}

function numberLines(hunk: Hunk): DiffLine[] {
  const lines: DiffLine[] = [];
  let oldNumber = hunk.oldStart;
  let newNumber = hunk.newStart;
  for (const line of hunk.lines) {
    const text = line.slice(1);
    const previous = lines.at(-1);
    if (line.startsWith('+')) lines.push({ kind: 'added', text, oldNumber: null, newNumber: newNumber++ });
    else if (line.startsWith('-'))
      lines.push({ kind: 'removed', text, oldNumber: oldNumber++, newNumber: null });
    else if (line.startsWith(' '))
      lines.push({ kind: 'unchanged', text, oldNumber: oldNumber++, newNumber: newNumber++ });
    else if (previous) previous.noNewline = true;
  }
  pairCounterparts(lines);
  return lines;
}

function pairCounterparts(lines: readonly DiffLine[]): void {
  let removed: DiffLine[] = [];
  let added: DiffLine[] = [];
  for (const [index, line] of lines.entries()) {
    if (line.kind === 'unchanged') continue;
    (line.kind === 'added' ? added : removed).push(line);
    const next = lines[index + 1]?.kind;
    if (next === 'added' || next === line.kind) continue;
    for (const [one, other] of pairLines(removed, added)) {
      one.counterpart = other;
      other.counterpart = one;
    }
    [removed, added] = [[], []];
  }
}
