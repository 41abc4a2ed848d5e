import { distance } from 'fastest-levenshtein';
import { type ByteText, toUnicode } from './byte-text';

const COMPARED_LENGTH = 160;

/** A sentence that points to the line most like the first wanted line that the file lacks. */
export function describeNearestLine(lines: readonly ByteText[], wanted: readonly ByteText[]): string {
  const present = new Set(lines);
  const candidates = wanted.filter((line) => line.trim() !== '');
  const missing = clip((candidates.find((line) => !present.has(line)) ?? candidates[0] ?? '').trim());

  let nearest: { number: number; line: ByteText; distance: number } | null = null;
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    const away = distance(missing, clip(line.trim()));
    if (!nearest || away < nearest.distance) nearest = { number: index + 1, line, distance: away };
  }
  return nearest
    ? `The nearest is line ${nearest.number}: ${JSON.stringify(clip(toUnicode(nearest.line)))}.`
    : 'The file holds no text.';
}

function clip(text: string): string {
  return text.slice(0, COMPARED_LENGTH);
}
