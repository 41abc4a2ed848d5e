export type OutputStream = 'stdout' | 'stderr';

export interface OutputChunk {
  readonly stream: OutputStream;
  readonly bytes: Buffer;
}

const TAGS = { stdout: 0, stderr: 1 } as const;

/** The last bytes of two interleaved streams. It is a ring, so its size does not depend on how they were written. */
export class OutputTail {
  private readonly bytes: Buffer;
  private readonly tags: Buffer;
  private written = 0;

  constructor(private readonly capacity: number) {
    this.bytes = Buffer.alloc(capacity);
    this.tags = Buffer.alloc(capacity);
  }

  write(stream: OutputStream, chunk: Buffer): void {
    let offset = Math.max(0, chunk.length - this.capacity);
    while (offset < chunk.length) {
      const position = (this.written + offset) % this.capacity;
      const copied = chunk.copy(this.bytes, position, offset);
      this.tags.fill(TAGS[stream], position, position + copied);
      offset += copied;
    }
    this.written += chunk.length;
  }

  /** What is kept, oldest first. */
  chunks(): OutputChunk[] {
    const bytes = this.unrolled(this.bytes);
    const tags = this.unrolled(this.tags);
    const chunks: OutputChunk[] = [];
    for (let start = 0; start < bytes.length;) {
      const stream = tags[start] === TAGS.stdout ? 'stdout' : 'stderr';
      const next = tags.indexOf(stream === 'stdout' ? TAGS.stderr : TAGS.stdout, start);
      const end = next === -1 ? bytes.length : next;
      chunks.push({ stream, bytes: bytes.subarray(start, end) });
      start = end;
    }
    return chunks;
  }

  private unrolled(ring: Buffer): Buffer {
    if (this.written <= this.capacity) return ring.subarray(0, this.written);
    const oldest = this.written % this.capacity;
    return Buffer.concat([ring.subarray(oldest), ring.subarray(0, oldest)]);
  }
}
