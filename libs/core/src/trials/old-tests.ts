import { applyEdits, type SyntaxReader } from '../syntax';

/** A source file with the tests that the base had inside it. Null when the change leaves those alone. */
export async function withOldInlineTests(
  syntax: SyntaxReader,
  path: string,
  { before, after }: { before: string; after: string },
): Promise<string | null> {
  const [old, now] = await Promise.all(
    [before, after].map(async (text) => {
      const spans = (await syntax.read(path, text, (root, language) => language.inlineTests?.(root))) ?? [];
      return { spans, tests: spans.map(({ start, end }) => text.slice(start, end)).join('\n') };
    }),
  );
  if (!old?.tests || !now || old.tests === now.tests) return null;
  return `${applyEdits(
    after,
    now.spans.map((span) => ({ ...span, text: '' })),
  )}\n${old.tests}\n`;
}
