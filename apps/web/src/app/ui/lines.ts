/** A list that is typed one item a line. */
export function toItems(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '');
}

/** A line break within an item would make two of it. */
export function toLines(items: readonly string[]): string {
  return items.map((item) => item.replace(/\s*\n\s*/g, ' ')).join('\n');
}
