import type { SecretScanner } from './secret-scanner';
import { maskSpans } from './spans';

/** How much released text is kept to recognise what follows it, such as `Authorization: Bearer `. */
const CONTEXT_LENGTH = 256;
/** Keeps memory flat on an endless line. A secret longer than this can lose the mask on a part. */
const MAX_HELD_LENGTH = 16_384;

/** Redacts text that arrives in pieces. It holds back only the end of a line that may be part of a secret. */
export class RedactionStream {
  private context = '';
  private held = '';
  private insideKey = false;

  constructor(private readonly scanner: SecretScanner) {}

  /** Returns the text that is now safe to show. */
  write(text: string): string {
    const linesEnd = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    const lines = linesEnd > 0 ? this.finishLines(text.slice(0, linesEnd)) : '';
    return lines + this.continueLine(text.slice(linesEnd));
  }

  /** Returns what was still held back. */
  end(): string {
    return this.finishLines('');
  }

  private finishLines(text: string): string {
    const lines = this.context + this.held + text;
    const { spans, insideKey } = this.scanner.scan(lines, this.insideKey);
    const released = maskSpans(lines, spans, this.context.length);
    this.context = '';
    this.held = '';
    this.insideKey = insideKey;
    return released;
  }

  private continueLine(text: string): string {
    if (text === '') return '';
    const line = this.context + this.held + text;
    const from = this.context.length;
    const { spans } = this.scanner.scan(line, this.insideKey);
    const undecided = this.insideKey ? from : this.scanner.undecidedFrom(line);
    const straddling = spans.find(({ start, end }) => start < undecided && undecided < end);
    const safeEnd = Math.max(from, straddling?.start ?? undecided);
    const to = line.length - safeEnd > MAX_HELD_LENGTH ? line.length : safeEnd;
    this.context = line.slice(Math.max(0, to - CONTEXT_LENGTH), to);
    this.held = line.slice(to);
    return to > from ? maskSpans(line, spans, from, to) : '';
  }
}
