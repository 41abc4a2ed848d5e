import { languageOf, type SyntaxToken } from '../../../ui/syntax/languages';
import type { DiffItem, DiffLine } from '../model/diff-lines';

export type Highlights = ReadonlyMap<DiffLine, readonly SyntaxToken[]>;

const MAX_HIGHLIGHTED_LINES = 5000;

/** Syntax colours for a file's lines. Shiki and each grammar are downloaded when they are first needed. */
export async function highlight(
  path: string,
  items: readonly DiffItem[],
  signal: AbortSignal,
): Promise<Highlights> {
  const highlights = new Map<DiffLine, SyntaxToken[]>();
  const language = languageOf(path);
  if (!language || items.length === 0 || items.length > MAX_HIGHLIGHTED_LINES) return highlights;

  const { tokenize } = await import('../../../ui/syntax/tokenizer');
  for (const run of runsBetweenGaps(items)) {
    // Each side is valid code only without the other side's lines.
    const oldSide = run.some((line) => line.kind === 'removed')
      ? run.filter((line) => line.kind !== 'added')
      : [];
    for (const side of [oldSide, run.filter((line) => line.kind !== 'removed')]) {
      const tokens = await tokenize(
        side.map((line) => line.text),
        language,
        signal,
      );
      side.forEach((line, index) => highlights.set(line, tokens[index] ?? []));
    }
  }
  return highlights;
}

function runsBetweenGaps(items: readonly DiffItem[]): DiffLine[][] {
  const runs: DiffLine[][] = [[]];
  for (const item of items) {
    if (item.kind === 'gap') runs.push([]);
    else runs.at(-1)?.push(item);
  }
  return runs;
}
