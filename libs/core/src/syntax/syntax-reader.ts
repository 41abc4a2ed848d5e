import type { Parser } from '@vscode/tree-sitter-wasm';
import { languageOf } from './languages';
import type { Language } from './languages/language';
import type { Node } from './nodes';

/** Beyond this a file is generated, and parsing it would stall everything else. */
export const LONGEST_SOURCE = 1_000_000;

type Library = typeof import('@vscode/tree-sitter-wasm');

/** Parses source files with tree-sitter. A grammar is loaded when it is first needed. */
export class SyntaxReader {
  private library: Promise<Library> | undefined;
  private readonly parsers = new Map<string, Promise<Parser>>();

  /** `locate` gives the path of one of the library's wasm files. */
  constructor(private readonly locate: (file: string) => string) {}

  /** Null for an unknown language or an overlong file. The tree is freed when `work` returns. */
  async read<T>(path: string, text: string, work: (root: Node, language: Language) => T): Promise<T | null> {
    const language = languageOf(path);
    if (!language || text.length > LONGEST_SOURCE) return null;
    // The grammars take NUL for the end of the file.
    const tree = (await this.parserFor(language.grammar(path))).parse(text.replaceAll('\0', ' '));
    try {
      return tree && work(tree.rootNode, language);
    } finally {
      tree?.delete();
    }
  }

  private parserFor(grammar: string): Promise<Parser> {
    const parser = this.parsers.get(grammar) ?? this.createParser(grammar);
    this.parsers.set(grammar, parser);
    return parser;
  }

  private async createParser(grammar: string): Promise<Parser> {
    const { Parser, Language } = await (this.library ??= this.start());
    return new Parser().setLanguage(await Language.load(this.locate(`tree-sitter-${grammar}.wasm`)));
  }

  private async start(): Promise<Library> {
    const { default: library } = await import('@vscode/tree-sitter-wasm');
    await library.Parser.init({ locateFile: this.locate });
    return library;
  }
}
