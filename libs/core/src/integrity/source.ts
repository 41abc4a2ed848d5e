import { languageOf, type SyntaxReader } from '../syntax';
import type { DeclaredTest, Language } from '../syntax/languages/language';
import { applyEdits, nodesOf, spanOf, type Node, type Span, type TextEdit } from '../syntax/nodes';
import { versionsOf, type FileDiff, type Line, type Version } from './versions';

/** The rest of a longer line is generated, and would only slow the markers down. */
const LONG_LINE = /^(.{2000})(.+)$/gm;

export interface Hit {
  text: string;
  offset: number;
  line: Line;
}

export interface TestCase extends DeclaredTest {
  /** Its name without case and separators. */
  letters: string;
  line: Line;
  text: string;
  /** It has an assertion that the control run makes false. */
  isFalsifiable: boolean;
}

export interface SourceChange {
  path: string;
  language: Language;
  before: Source;
  after: Source;
}

/** A version of a file as its syntax tree divides it. Each view keeps the offsets of the text. */
export class Source {
  /** A string is one double quote and then blanks. */
  readonly code: string;
  readonly comments: string;
  readonly codeAndStrings: string;
  readonly tests: readonly TestCase[];
  readonly inlineTests: readonly Span[];

  constructor(
    readonly version: Version,
    root: Node,
    language: Language,
    readonly holdsTests: boolean,
  ) {
    const { text } = version;
    const rewritten = (types: readonly string[], rewrite: (part: string) => string): TextEdit[] =>
      nodesOf(root, types)
        .map(spanOf)
        .map((span) => ({ ...span, text: rewrite(text.slice(span.start, span.end)) }));
    const view = (base: string, edits: TextEdit[]): string =>
      applyEdits(base, edits).replace(
        LONG_LINE,
        (_, start: string, rest: string) => start + '\t'.repeat(rest.length),
      );
    const noComments = rewritten(language.comments, blank);
    this.codeAndStrings = view(text, noComments);
    this.code = view(text, [
      ...noComments,
      ...rewritten(language.strings, (part) => `"${blank(part.slice(1))}`),
    ]);
    this.comments = view(blank(text), rewritten(language.comments, String));
    this.inlineTests = language.inlineTests?.(root) ?? [];

    const falsified = holdsTests ? language.falsify(root) : [];
    this.tests = (holdsTests ? language.tests(root) : []).map((test) => ({
      ...test,
      letters: test.name.toLowerCase().replace(/[\s_-]/g, ''),
      line: version.lineAt(test.start),
      text: this.codeAndStrings.slice(test.start, test.end),
      isFalsifiable: falsified.some(({ start }) => start >= test.start && start < test.end),
    }));
  }

  find(pattern: RegExp | undefined, part: 'code' | 'comments' | 'codeAndStrings' = 'code'): Hit[] {
    if (!pattern) return [];
    return [...this[part].matchAll(pattern)].map(({ 0: text, index }) => ({
      text,
      offset: index,
      line: this.version.lineAt(index),
    }));
  }

  /** The test that holds this offset, or else the next one, since a marker stands above its test. */
  testFor(offset: number): TestCase | undefined {
    return this.tests.find(({ end }) => offset < end);
  }
}

export async function readSources(
  changes: readonly FileDiff[],
  syntax: SyntaxReader,
): Promise<SourceChange[]> {
  const files: SourceChange[] = [];
  for (const change of changes) {
    const { path, oldPath, wasTest, isTest } = change;
    const language = languageOf(path) ?? languageOf(oldPath ?? '');
    if (!language) continue;
    const isSource = language.files.test(path);
    const read = (version: Version, holdsTests: boolean): Promise<Source | null> =>
      syntax.read(
        isSource ? path : (oldPath ?? ''),
        version.text,
        (root) => new Source(version, root, language, holdsTests),
      );
    const versions = versionsOf(change);
    const hasInlineTests = 'inlineTests' in language;
    const before = await read(versions.before, wasTest || hasInlineTests);
    const after = await read(versions.after, isSource && (isTest || hasInlineTests));
    if (before && after) files.push({ path, language, before, after });
  }
  return files;
}

function blank(text: string): string {
  return text.replace(/[^\n]+/g, (run) => ' '.repeat(run.length));
}
