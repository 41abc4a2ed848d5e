import { AnsiStyleReader, PLAIN, type TextStyle } from './ansi-style';

export interface Span {
  readonly text: string;
  readonly style: TextStyle;
}

/** Longer lines wrap, so that one endless line is virtualised like any other output. */
export const MAX_COLUMNS = 2000;

const ESCAPE = '\u001b';
const BELL = '\u0007';
const CONTROL_SEQUENCE = `${ESCAPE}\\[([0-?]{0,64})[ -/]{0,4}`;
const SYSTEM_COMMAND = `${ESCAPE}\\][^${BELL}${ESCAPE}\\n]{0,2048}`;
const UNFINISHED = `(?:${CONTROL_SEQUENCE}|${SYSTEM_COMMAND}${ESCAPE}?|${ESCAPE}[ -/]?)$`;
const CONTROLS = new RegExp(
  [
    `${CONTROL_SEQUENCE}([@-~])`,
    `${SYSTEM_COMMAND}(?:${BELL}|${ESCAPE}\\\\)`,
    `(${UNFINISHED})`,
    `${ESCAPE}[ -/]?[0-~]`,
    '[^\\P{Cc}\\t]',
  ].join('|'),
  'gu',
);

/** Turns a command's output, cut at any point, into the lines that a terminal would show. */
export class TerminalBuffer {
  /** Unstyled lines stay strings: ten megabytes can be millions of them. */
  private readonly finished: (string | readonly Span[])[] = [];
  private readonly styles = new AnsiStyleReader();
  private current: readonly Span[] = [];
  private width = 0;
  private column = 0;
  private style = PLAIN;
  private heldBack = '';

  get lineCount(): number {
    return this.finished.length + (this.width > 0 ? 1 : 0);
  }

  line(index: number): readonly Span[] {
    const line = this.finished[index] ?? this.current;
    return typeof line === 'string' ? [{ text: line, style: PLAIN }] : line;
  }

  append(chunk: string): void {
    const text = this.heldBack + chunk;
    this.heldBack = '';
    let position = 0;
    for (const match of text.matchAll(CONTROLS)) {
      this.write(text.slice(position, match.index));
      position = match.index + match[0].length;
      const [, parameters = '', command, unfinished] = match;
      if (unfinished) this.heldBack = unfinished;
      else if (command) this.runSequence(command, parameters);
      else if (match[0] === '\n') this.finishLine();
      else if (match[0] === '\r') this.column = 0;
      else if (match[0] === '\b') this.column = Math.max(0, this.column - 1);
    }
    this.write(text.slice(position));
  }

  private runSequence(command: string, parameters: string): void {
    if (command === 'm' && /^[\d;]*$/.test(parameters)) this.style = this.styles.read(parameters);
    else if (command === 'G') this.column = Math.min(Math.max(0, (Number(parameters) || 1) - 1), this.width);
    else if (command === 'K') this.keepColumns(Number(parameters) ? 0 : this.column);
  }

  private keepColumns(count: number): void {
    this.current = take(this.current, count);
    this.column = this.width = count;
  }

  private write(text: string): void {
    for (let start = 0; start < text.length;) {
      if (this.column === MAX_COLUMNS) this.finishLine();
      const piece = text.slice(start, start + MAX_COLUMNS - this.column);
      // A progress line replaces the one before it whole: "50%" then "ok" should not read "ok%".
      if (this.column < this.width) this.keepColumns(this.column);
      const last = this.current.at(-1);
      this.current =
        last?.style === this.style
          ? this.current.with(-1, { text: last.text + piece, style: this.style })
          : [...this.current, { text: piece, style: this.style }];
      this.width = this.column += piece.length;
      start += piece.length;
    }
  }

  private finishLine(): void {
    const plain = this.current.every((span) => span.style === PLAIN);
    this.finished.push(plain ? (this.current[0]?.text ?? '') : this.current);
    this.current = [];
    this.column = this.width = 0;
  }
}

function take(spans: readonly Span[], columns: number): Span[] {
  const kept: Span[] = [];
  let left = columns;
  for (const { text, style } of spans) {
    if (left <= 0) break;
    kept.push({ text: text.slice(0, left), style });
    left -= text.length;
  }
  return kept;
}
