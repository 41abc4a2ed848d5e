/** Each row's own side: the new one, unless the row has only an old line. */
function buttonIn(row: Element | null | undefined): HTMLElement | undefined {
  return row ? [...row.querySelectorAll<HTMLElement>('button.line')].at(-1) : undefined;
}

/** The line that has the focus, else the one under the pointer, else the first change in sight. */
function currentLine(): HTMLElement | undefined {
  const focused = document.querySelector<HTMLElement>('button.line:focus');
  const changes = [...document.querySelectorAll('cs-diff-table tr:has(.added, .removed)')];
  const inSight = changes.filter((row) => row.getBoundingClientRect().top > 0);
  const first = inSight.find((row) => row.closest('.current')) ?? inSight[0];
  return focused ?? buttonIn(document.querySelector('cs-diff-table tr:hover')) ?? buttonIn(first);
}

export function commentOnCurrentLine(): void {
  const line = currentLine();
  line?.focus();
  line?.click();
}

/** A diff has too many lines for each to be a tab stop, so keys move the focus among them. */
export function stepLine(by: 1 | -1): void {
  const lines = [...document.querySelectorAll<HTMLElement>('button.line')];
  const index = lines.findIndex((line) => line === document.activeElement);
  const row = document.activeElement?.closest('tr');
  const ahead = by > 0 ? lines.slice(index + 1) : lines.slice(0, index).reverse();
  // A split row that replaces a line has a stop on each side.
  const next = ahead.find((line) => line.closest('tr') !== row || !line.closest('.unchanged'));
  (index < 0 ? currentLine() : next)?.focus();
}

/** Where the current line is in the new file, if it is there at all. */
export function currentPlace(): { path: string; line: number | undefined } | undefined {
  const button = currentLine();
  const path = button?.closest('[data-path]')?.getAttribute('data-path');
  return path ? { path, line: Number(button?.closest('tr')?.dataset['line']) || undefined } : undefined;
}
