const KEPT_LENGTH = 512 * 1024;
const SHARED_LENGTH = 32 * 1024;

export interface LogTail {
  text: string;
  start: number;
}

/** The end of a service's output. Offsets count all that was ever written, through restarts. */
export class ServiceLog {
  private text: string;
  private start: number;

  constructor({ text, start }: LogTail = { text: '', start: 0 }) {
    this.text = text;
    this.start = start;
  }

  write(text: string): void {
    this.text += text;
    if (this.text.length < 2 * KEPT_LENGTH) return;
    this.start += this.text.length - KEPT_LENGTH;
    this.text = this.text.slice(-KEPT_LENGTH);
  }

  from(offset: number): { text: string; nextOffset: number; hasMore: boolean } {
    const nextOffset = this.start + this.text.length;
    // An offset beyond the end is from before the server restarted.
    const skipped = offset > nextOffset ? 0 : Math.max(0, offset - this.start);
    return { text: this.text.slice(skipped), nextOffset, hasMore: false };
  }

  /** As much as is worth sending to other processes. */
  tail(): LogTail {
    const text = this.text.slice(-SHARED_LENGTH);
    return { text, start: this.start + this.text.length - text.length };
  }

  lastLines(count: number): string {
    return this.text.slice(-4000).trimEnd().split('\n').slice(-count).join('\n');
  }
}
