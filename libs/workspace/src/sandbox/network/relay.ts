import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';

const LISTENING = /^\s*\d+: [\dA-F]+:([\dA-F]{4}) [\dA-F:]+ 0A /gm;
const MOST_SPARES = 64;
const ANSWER_MS = 10_000;

/** The way into a running command's own loopback. */
export class Relay {
  private readonly spares: Socket[] = [];
  private readonly waiting: ((spare: Socket) => void)[] = [];

  constructor(
    private readonly leader: number,
    /** Its ports that lead to us, and so are not the command's. */
    private readonly doors: readonly number[],
  ) {}

  /** Takes a connection that the helper inside has made. */
  offer(spare: Socket): void {
    const waiter = this.waiting.shift();
    if (waiter) waiter(spare);
    else if (this.spares.length < MOST_SPARES) this.spares.push(spare);
    else spare.destroy();
  }

  listeningPorts(): number[] {
    const tables = ['tcp', 'tcp6'].map((name) => textOrNothing(`/proc/${this.leader}/net/${name}`)).join('');
    const ports = [...tables.matchAll(LISTENING)].map(([, port = '']) => Number.parseInt(port, 16));
    return [...new Set(ports)].filter((port) => !this.doors.includes(port));
  }

  /** Rejects when nothing listens there. */
  async connect(port: number): Promise<Socket> {
    const signal = AbortSignal.timeout(ANSWER_MS);
    const socket = this.spares.shift() ?? (await this.nextSpare(signal));
    socket.write(Buffer.of(port >> 8, port & 0xff));
    await once(socket, 'readable', { signal });
    if (socket.read(1) !== null) return socket;
    socket.destroy();
    throw new Error(`Nothing listens on port ${port}.`);
  }

  private nextSpare(signal: AbortSignal): Promise<Socket> {
    return new Promise((resolve, reject) => {
      this.waiting.push(resolve);
      signal.addEventListener('abort', () => {
        if (this.waiting.includes(resolve)) this.waiting.splice(this.waiting.indexOf(resolve), 1);
        reject(new Error('The relay does not answer.'));
      });
    });
  }
}

function textOrNothing(file: string): string {
  try {
    return readFileSync(file, 'latin1');
  } catch {
    return '';
  }
}
