import type { Outcome } from './command';
import type { Failure } from './exit-codes';
import { escapeCharacter, type Line, oneLine, paint, render } from './text';

const CLEAR_LINE = '\r\u001b[2K';

interface Stream {
  isTTY?: boolean;
  columns?: number;
  write(data: string | Uint8Array): unknown;
}

interface Surroundings {
  stdin: { isTTY?: boolean };
  stdout: Stream;
  stderr: Stream;
  env: NodeJS.ProcessEnv;
}

/** Results go to standard output, and all else to standard error. With `--json`, only the JSON is a result. */
export class Output {
  private showsProgress = false;
  private finished = false;

  constructor(
    readonly json: boolean,
    private readonly surroundings: Surroundings = process,
  ) {}

  /** A person can be asked something. */
  get interactive(): boolean {
    return Boolean(this.surroundings.stdin.isTTY && this.surroundings.stderr.isTTY);
  }

  /** A person reads the result, rather than a pipe or a file. */
  get onTerminal(): boolean {
    return Boolean(this.resultStream.isTTY);
  }

  /** Part of the result that cannot wait for the end, such as the evidence before a confirmation. */
  print(...lines: Line[]): void {
    this.write(this.resultStream, lines);
  }

  /** A result that must stay exact, such as a patch. Never for a terminal. */
  printBytes(bytes: Uint8Array): void {
    this.resultStream.write(bytes);
  }

  tell(...lines: Line[]): void {
    this.write(this.surroundings.stderr, lines);
  }

  warn(message: string): void {
    this.tell([paint('yellow', 'warning: '), message]);
  }

  /** A line that the next output replaces. Only a terminal shows it. */
  progress(text: string): void {
    const { stderr, env } = this.surroundings;
    if (!stderr.isTTY || env['TERM'] === 'dumb') return;
    // A line that wraps could not be replaced.
    const fitted = render(oneLine(text), false).slice(0, (stderr.columns || 80) - 1);
    stderr.write(CLEAR_LINE + render(paint('dim', fitted), this.hasColour(stderr)));
    this.showsProgress = true;
  }

  clearProgress(): void {
    if (this.showsProgress) this.surroundings.stderr.write(CLEAR_LINE);
    this.showsProgress = false;
  }

  /** Only the first outcome counts, so a command that runs on, such as `serve`, may report early. */
  finish({ value, lines }: Outcome): void {
    if (this.finished) return;
    this.finished = true;
    if (this.json) this.writeJson(value);
    else this.write(this.surroundings.stdout, lines);
  }

  fail({ code, message }: Failure): void {
    this.tell([paint('red', 'error: '), message]);
    this.finish({ value: { error: { code, message } }, lines: [] });
  }

  private hasColour(stream: Stream): boolean {
    const { env } = this.surroundings;
    return Boolean(stream.isTTY) && !env['NO_COLOR'] && env['TERM'] !== 'dumb';
  }

  private get resultStream(): Stream {
    return this.json ? this.surroundings.stderr : this.surroundings.stdout;
  }

  private write(stream: Stream, lines: Line[]): void {
    this.clearProgress();
    if (lines.length > 0)
      stream.write(lines.map((line) => `${render(line, this.hasColour(stream))}\n`).join(''));
  }

  private writeJson(value: unknown): void {
    this.clearProgress();
    // JSON leaves these controls as they are, and a terminal would obey them.
    const text = JSON.stringify(value ?? null, null, 2).replace(/[\u007f-\u009f]/g, escapeCharacter);
    this.surroundings.stdout.write(`${text}\n`);
  }
}
