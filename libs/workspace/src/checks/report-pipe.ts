import { execFile } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { Socket } from 'node:net';
import { dirname } from 'node:path';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';

/** Only a process that escaped supervision holds the pipe open that long. */
const DRAIN_MS = 1000;

/** A path that keeps all that is written to it, for a runner whose every call would overwrite the last one's report. */
export class ReportPipe {
  private readonly chunks: Buffer[] = [];
  private bytes = 0;

  private constructor(
    private readonly reader: Socket,
    /** Ours, so that the end of one report is not the end of all. */
    private readonly writer: number,
    private readonly mostBytes: number,
  ) {
    reader.on('error', () => undefined);
    reader.on('data', (chunk: Buffer) => {
      this.bytes += chunk.length;
      if (this.bytes <= mostBytes) this.chunks.push(chunk);
    });
  }

  static async open(path: string, mostBytes: number): Promise<ReportPipe> {
    await mkdir(dirname(path), { recursive: true });
    await promisify(execFile)('mkfifo', [path]);
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    return new ReportPipe(new Socket({ fd, readable: true, writable: false }), writer, mostBytes);
  }

  /** The XML documents that were written. Null when they were too large. */
  async close(): Promise<string[] | null> {
    closeSync(this.writer);
    await finished(this.reader, { signal: AbortSignal.timeout(DRAIN_MS) }).catch(() => this.reader.destroy());
    if (this.bytes > this.mostBytes) return null;
    return Buffer.concat(this.chunks)
      .toString()
      .split(/(?=<\?xml )/)
      .filter(Boolean);
  }
}
