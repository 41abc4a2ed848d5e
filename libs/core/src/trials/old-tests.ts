import { applyEdits, languageOf, type SyntaxReader } from '../syntax';

/** An example in documentation, up to the end of what it is said to print. */
const EXAMPLE = />>> .*(?:\n[ \t]*(?!"""|''')\S.*)*|^[ \t]*\/\/[/!] *```[^]*?```/gm;
const MANUAL = /\.(md|rst|txt)$/;

interface Versions {
  before: string;
  after: string;
}

/** Whether a file that is no test may hold some. */
export function mayHoldTests(path: string): boolean {
  return MANUAL.test(path) || languageOf(path)?.documentation !== undefined;
}

/** Such a file with the tests and examples that the base had inside it. Null when the change leaves those alone. */
export async function withOldInlineTests(
  syntax: SyntaxReader,
  path: string,
  { before, after }: Versions,
): Promise<string | null> {
  const losesExample = before.match(EXAMPLE)?.some((example) => !after.includes(example)) ?? false;
  if (MANUAL.test(path)) return losesExample ? before : null;
  const documented = losesExample ? await withOldDocumentation(syntax, path, { before, after }) : after;
  const text = languageOf(path)?.inlineTests
    ? await withOldModules(syntax, path, { before, after: documented })
    : documented;
  return text === after ? null : text;
}

async function withOldDocumentation(
  syntax: SyntaxReader,
  path: string,
  { before, after }: Versions,
): Promise<string> {
  const [old, now] = await Promise.all(
    [before, after].map((text) =>
      syntax.read(path, text, (root, language) => language.documentation?.(root)),
    ),
  );
  const texts = Map.groupBy(old ?? [], ({ owner }) => owner);
  const edits = (now ?? []).flatMap((span) => {
    const earlier = texts.get(span.owner)?.shift();
    return earlier ? [{ ...span, text: before.slice(earlier.start, earlier.end) }] : [];
  });
  return applyEdits(after, edits);
}

async function withOldModules(
  syntax: SyntaxReader,
  path: string,
  { before, after }: Versions,
): Promise<string> {
  const [old, now] = await Promise.all(
    [before, after].map(async (text) => {
      const spans = (await syntax.read(path, text, (root, language) => language.inlineTests?.(root))) ?? [];
      return { spans, tests: spans.map(({ start, end }) => text.slice(start, end)).join('\n') };
    }),
  );
  if (!old?.tests || !now || old.tests === now.tests) return after;
  const removals = now.spans.map((span) => ({ ...span, text: '' }));
  return `${applyEdits(after, removals)}\n${old.tests}\n`;
}
