export interface SplitCommand {
  /** The words of each simple command, unquoted. Those inside substitutions are among them. */
  parts: string[][];
  /** False when it does more than its parts show: it redirects to or from a file, or cannot be read. */
  isPlain: boolean;
}

const DEEPEST_NESTING = 50;
const HARMLESS_REDIRECTION = /(?:[<>]&[\d-]|>>?[ \t]*\/dev\/null)(?=[\s;&|)`]|$)/y;

/** Finds the simple commands in a line for `sh -c`. It expands nothing. */
export function splitCommand(line: string): SplitCommand {
  const splitter = new Splitter(line);
  splitter.readList(null, 0);
  return { parts: splitter.parts, isPlain: splitter.isPlain };
}

// shell-quote does not look into double quotes or backticks, and takes a newline for a space.
class Splitter {
  readonly parts: string[][] = [];
  isPlain = true;
  private index = 0;

  constructor(private readonly line: string) {}

  readList(closer: string | null, depth: number): void {
    if (depth > DEEPEST_NESTING) {
      this.isPlain = false;
      return;
    }
    let words: string[] = [];
    let word: string | null = null;
    const endWord = (): void => {
      if (word !== null) words.push(word);
      word = null;
    };
    const endPart = (): void => {
      endWord();
      if (words.length > 0) this.parts.push(words);
      words = [];
    };
    for (let char = this.next(); char !== closer; char = this.next()) {
      if (char === null) {
        this.isPlain = false;
        break;
      }
      if (char === '#' && word === null) this.skipComment(closer);
      else if (char === ' ' || char === '\t') endWord();
      else if (char === '\\' && this.line[this.index] === '\n') this.index++;
      else if (char === '<' || char === '>') {
        if (/^\d$/.test(word ?? '')) word = null;
        endWord();
        this.readRedirection();
      } else if (';&|\n()'.includes(char)) {
        endPart();
        if (char === '(') this.readList(')', depth + 1);
      } else word = (word ?? '') + this.readPiece(char, depth);
    }
    endPart();
  }

  private readPiece(char: string, depth: number): string {
    if (char === '\\') return this.next() ?? '';
    if (char === "'") return this.readQuoted(char, (inner) => inner);
    if (char !== '"') return this.readExpansion(char, depth);
    return this.readQuoted(char, (inner) =>
      inner === '\\' ? (this.next() ?? '') : this.readExpansion(inner, depth),
    );
  }

  private readQuoted(quote: string, read: (char: string) => string): string {
    let text = '';
    for (let char = this.next(); char !== quote; char = this.next()) {
      if (char === null) {
        this.isPlain = false;
        break;
      }
      text += read(char);
    }
    return text;
  }

  private readExpansion(char: string, depth: number): string {
    const following = this.line[this.index];
    // Shells disagree on how quotes pair up inside these.
    if (char === '`' || (char === '$' && (following === "'" || following === '{'))) this.isPlain = false;
    if (char === '`') this.readList('`', depth + 1);
    else if (char === '$' && following === '(') {
      this.index++;
      this.readList(')', depth + 1);
    } else return char;
    return '$()';
  }

  private readRedirection(): void {
    HARMLESS_REDIRECTION.lastIndex = this.index - 1;
    if (HARMLESS_REDIRECTION.test(this.line)) this.index = HARMLESS_REDIRECTION.lastIndex;
    else this.isPlain = false;
  }

  private skipComment(closer: string | null): void {
    const ends = closer === '`' ? '\n`' : '\n';
    while (this.index < this.line.length && !ends.includes(this.line.charAt(this.index))) this.index++;
  }

  private next(): string | null {
    return this.line[this.index++] ?? null;
  }
}
