import { Mutex } from 'async-mutex';
import type { OutputStream } from './validation.entity';

const FLUSH_DELAY_MS = 100;
const CHUNK_LENGTH = 64 * 1024;
/** A statement is copied several times on its way to PostgreSQL. */
const SAVE_LENGTH = 256 * 1024;

export interface OutputChunk {
  stream: OutputStream;
  text: string;
  endOffset: number;
}

/** Gathers a command's output into chunks, and saves them a few times a second. */
export class OutputWriter {
  private readonly saving = new Mutex();
  private pending: OutputChunk[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private offset: number,
    private readonly save: (chunks: readonly OutputChunk[], endOffset: number) => Promise<void>,
  ) {}

  write(stream: OutputStream, text: string): void {
    if (text === '') return;
    this.offset += text.length;
    const last = this.pending.at(-1);
    if (last?.stream === stream && last.text.length < CHUNK_LENGTH) {
      last.text += text;
      last.endOffset = this.offset;
    } else {
      this.pending.push({ stream, text, endOffset: this.offset });
    }
    // Chunks that could not be saved stay pending, and the closing flush reports the failure.
    this.timer ??= setTimeout(() => void this.flush().catch(() => undefined), FLUSH_DELAY_MS);
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.saving.runExclusive(async () => {
      // What is written meanwhile waits for its own flush, or steady output would be saved line by line.
      const end = this.offset;
      for (
        let first = this.pending[0];
        first && first.endOffset - first.text.length < end;
        first = this.pending[0]
      ) {
        const limit = first.endOffset + SAVE_LENGTH;
        const chunks = this.pending.splice(
          0,
          this.pending.findLastIndex(({ endOffset }) => endOffset <= limit) + 1,
        );
        try {
          await this.save(chunks, chunks.at(-1)?.endOffset ?? this.offset);
        } catch (error) {
          this.pending = [...chunks, ...this.pending];
          throw error;
        }
      }
    });
  }
}
