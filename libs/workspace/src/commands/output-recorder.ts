import { StringDecoder } from 'node:string_decoder';
import { type RedactionStream, type Redactor, storableText } from '@countersign/core';
import { type OutputChunk, type OutputStream, OutputTail } from './output-tail';

const STREAMS = ['stdout', 'stderr'] as const;
const NEWLINE = 0x0a;
/** How much of the tail's first line is given up, in case it begins in the middle of a secret. */
const LONGEST_SECRET_BYTES = 4096;

interface RecorderOptions {
  readonly redactor: Redactor;
  readonly outputLimitBytes: number;
  readonly onOutput: (stream: OutputStream, text: string) => void;
}

/** Turns one stream's bytes into redacted, storable text, wherever the writes were split. */
class TextFilter {
  private readonly decoder = new StringDecoder('utf8');
  private readonly redaction: RedactionStream;

  constructor(redactor: Redactor) {
    this.redaction = redactor.stream();
  }

  write(bytes: Buffer): string {
    return this.redaction.write(this.decoder.write(bytes));
  }

  end(): string {
    return this.redaction.write(this.decoder.end()) + this.redaction.end();
  }
}

/** Keeps the head and the tail of a command's output. What lies between is counted, and never decoded. */
export class OutputRecorder {
  private readonly filters: Record<OutputStream, TextFilter>;
  private readonly bytesAfterHead = { stdout: 0, stderr: 0 };
  private readonly tailCapacity: number;
  private headRoom: number;
  private tail: OutputTail | null = null;

  constructor(private readonly options: RecorderOptions) {
    this.filters = { stdout: new TextFilter(options.redactor), stderr: new TextFilter(options.redactor) };
    this.headRoom = Math.floor(options.outputLimitBytes / 2);
    this.tailCapacity = options.outputLimitBytes - this.headRoom;
  }

  write(stream: OutputStream, chunk: Buffer): void {
    const headLength = Math.min(chunk.length, this.headRoom);
    this.headRoom -= headLength;
    if (headLength > 0) this.emit(stream, this.filters[stream].write(chunk.subarray(0, headLength)));
    if (headLength === chunk.length) return;
    this.tail ??= new OutputTail(this.tailCapacity);
    this.tail.write(stream, chunk.subarray(headLength));
    this.bytesAfterHead[stream] += chunk.length - headLength;
  }

  /** Emits the rest, and returns the number of bytes dropped. */
  end(): number {
    let chunks = this.tail?.chunks() ?? [];
    let droppedBytes = 0;
    const gaps: OutputStream[] = [];
    for (const stream of STREAMS) {
      const kept = Buffer.concat(chunks.filter((chunk) => chunk.stream === stream).map(({ bytes }) => bytes));
      const lost = this.bytesAfterHead[stream] - kept.length;
      if (lost === 0) continue;
      // Half a secret matches no rule, so whatever may be one, on either side of the gap, goes too.
      const brokenStart = brokenLineLength(kept);
      chunks = withoutFirstBytes(chunks, stream, brokenStart);
      droppedBytes += this.cutHead(stream) + lost + brokenStart;
      gaps.push(stream);
    }
    if (gaps[0]) this.emit(gaps[0], `\n[${droppedBytes} bytes of output dropped]\n`);
    for (const { stream, bytes } of chunks) this.emit(stream, this.filters[stream].write(bytes));
    for (const stream of STREAMS) this.emit(stream, this.filters[stream].end());
    return droppedBytes;
  }

  /** Discards what the redactor was still undecided about, and returns its size. */
  private cutHead(stream: OutputStream): number {
    const undecided = this.filters[stream].end();
    this.filters[stream] = new TextFilter(this.options.redactor);
    return Buffer.byteLength(undecided);
  }

  private emit(stream: OutputStream, text: string): void {
    if (text !== '') this.options.onOutput(stream, storableText(text));
  }
}

function brokenLineLength(tail: Buffer): number {
  const lineLength = tail.subarray(0, LONGEST_SECRET_BYTES).indexOf(NEWLINE) + 1;
  const isWholeTail = lineLength === 0 || lineLength === tail.length;
  return isWholeTail ? Math.min(LONGEST_SECRET_BYTES, Math.floor(tail.length / 2)) : lineLength;
}

function withoutFirstBytes(chunks: OutputChunk[], stream: OutputStream, count: number): OutputChunk[] {
  let remaining = count;
  return chunks.map((chunk) => {
    if (chunk.stream !== stream) return chunk;
    const skipped = Math.min(remaining, chunk.bytes.length);
    remaining -= skipped;
    return { stream, bytes: chunk.bytes.subarray(skipped) };
  });
}
