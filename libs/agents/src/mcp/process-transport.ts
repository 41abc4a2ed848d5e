import { spawnSupervised, type SpawnOptions, type SupervisedProcess } from '@countersign/workspace';
import {
  ReadBuffer,
  serializeMessage,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';

const STDERR_KEPT = 4000;
const STDERR_LINES_SHOWN = 5;

/** MCP over stdio. Unlike the SDK's own transport, it leaves no process behind when we are killed. */
export class ProcessTransport implements Transport {
  onclose?: Transport['onclose'];
  onerror?: Transport['onerror'];
  onmessage?: Transport['onmessage'];
  private readonly buffer = new ReadBuffer();
  private starting: Promise<SupervisedProcess> | null = null;
  private stderrTail = '';
  private ending = '';

  constructor(private readonly options: Omit<SpawnOptions, 'stdin'>) {}

  /** How it ended and what it last printed, which is often all that explains a failure. */
  get lastWords(): string {
    // Whole lines only: half a secret would not be redacted.
    const lines = this.stderrTail
      .trim()
      .split('\n')
      .slice(this.stderrTail.length === STDERR_KEPT ? 1 : 0);
    const printed = lines.slice(-STDERR_LINES_SHOWN).join(' ');
    return [this.ending, printed && `It printed “${printed}”.`].filter(Boolean).join(' ');
  }

  async start(): Promise<void> {
    this.starting = spawnSupervised({ ...this.options, stdin: 'pipe' });
    const child = await this.starting;
    child.stdout.on('data', (chunk: Buffer) => this.receive(chunk));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-STDERR_KEPT);
    });
    void child.exited.then(({ exitCode }) => {
      if (exitCode !== null) this.ending = `It exited with code ${exitCode}.`;
      // One more turn of the event loop reads what is left in the pipes.
      setImmediate(() => this.onclose?.());
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    (await this.starting)?.stdin?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const child = await this.starting?.catch(() => null);
    child?.stdin?.end();
    await child?.stop();
  }

  private receive(chunk: Buffer): void {
    try {
      this.buffer.append(chunk);
    } catch {
      this.stderrTail = 'a message that is too large';
      void this.close();
      return;
    }
    for (;;) {
      try {
        const message = this.buffer.readMessage();
        if (message === null) return;
        this.onmessage?.(message);
      } catch (cause) {
        this.onerror?.(new Error('A line of its output is no MCP message.', { cause }));
      }
    }
  }
}
