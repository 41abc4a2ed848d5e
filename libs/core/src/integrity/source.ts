import { languageOf } from './languages';
import type { Language } from './languages/language';
import { versionsOf, type FileDiff, type Line, type Version } from './versions';

/** A line that starts something new, as opposed to one that closes or continues. */
const STATEMENT = /\n([ \t]*)[\w@#]/g;

export interface Hit {
  text: string;
  offset: number;
  line: Line;
}

export interface TestCase {
  name: string;
  /** Its name without case and separators. */
  letters: string;
  line: Line;
  /** From its name to the end of its body. */
  start: number;
  end: number;
  /** With the decorators above it, which may hold its cases. */
  text: string;
}

export interface SourceChange {
  path: string;
  language: Language;
  before: Source;
  after: Source;
}

/** A version of a file, split into code and comments. Both keep the offsets of the text. */
export class Source {
  /** A string is one double quote and then blanks. */
  readonly code: string;
  readonly comments: string;
  readonly tests: readonly TestCase[];

  constructor(
    readonly version: Version,
    language: Language,
    readonly holdsTests: boolean,
  ) {
    const tokens = new RegExp(`(?<comment>${language.comment.source})|${language.string.source}`, 'g');
    let [code, comments, position] = ['', '', 0];
    for (const { 0: token, index, groups } of version.text.matchAll(tokens)) {
      const between = version.text.slice(position, index);
      const isComment = groups?.['comment'] !== undefined;
      code += between + (isComment ? blank(token) : `"${blank(token.slice(1))}`);
      comments += blank(between) + (isComment ? token : blank(token));
      position = index + token.length;
    }
    this.code = code + version.text.slice(position);
    this.comments = comments;
    this.tests = holdsTests ? [...this.code.matchAll(language.test)].map((one) => this.testFrom(one)) : [];
  }

  find(pattern: RegExp | undefined, part: 'code' | 'comments' = 'code'): Hit[] {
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

  private testFrom(match: RegExpExecArray): TestCase {
    const { text } = this.version;
    const [start, nameEnd] = match.indices?.groups?.['name'] ?? [match.index, match.index];
    const line = this.version.lineAt(match.index);
    const end = this.blockEnd(nameEnd, line.text.search(/\S/));
    const isDecorated = /^\s*(async )?def /.test(line.text);
    const top = isDecorated ? Math.max(text.lastIndexOf('\n\n', match.index), 0) : match.index;
    const name = text
      .slice(start, nameEnd)
      .trim()
      .replace(/^['"`]|['"`]$|\\/g, '');
    const letters = name.toLowerCase().replace(/[\s_-]/g, '');
    return { name, letters, line, start, end, text: text.slice(top, end) };
  }

  private blockEnd(from: number, indent: number): number {
    const statements = new RegExp(STATEMENT);
    statements.lastIndex = from;
    for (let next = statements.exec(this.code); next; next = statements.exec(this.code)) {
      if ((next[1] ?? '').length <= indent) return next.index;
    }
    return this.code.length;
  }
}

export function readSources(changes: readonly FileDiff[]): SourceChange[] {
  return changes.flatMap((change) => {
    const language = languageOf(change.path) ?? languageOf(change.oldPath ?? '');
    if (!language) return [];
    const { before, after } = versionsOf(change);
    const inline = language.inlineTests === true && language.files.test(change.path);
    return {
      path: change.path,
      language,
      before: new Source(before, language, change.wasTest || language.inlineTests === true),
      after: new Source(after, language, (change.isTest && language.files.test(change.path)) || inline),
    };
  });
}

function blank(text: string): string {
  return text.replace(/[^\n]+/g, (run) => ' '.repeat(run.length));
}
