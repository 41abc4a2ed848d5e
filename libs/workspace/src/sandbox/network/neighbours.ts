import type { Socket } from 'node:net';
import { probePort } from '../../host/ports';
import type { Relay } from './relay';

/** The commands that serve in one workspace, such as a dev server. Other commands there find their ports open. */
export class Neighbours {
  readonly relays = new Set<Relay>();
  private readonly reserved = new Map<string, number>();

  /** A service's port, known ahead so that an agent which starts that service later can reach it. */
  async portOf(service: string): Promise<number> {
    const port = this.reserved.get(service) ?? (await probePort('127.0.0.1', 0));
    if (!this.reserved.has(service)) this.reserved.set(service, port);
    return this.reserved.get(service) ?? port;
  }

  ports(): number[] {
    return [...this.reserved.values(), ...[...this.relays].flatMap((relay) => relay.listeningPorts())];
  }

  /** Rejects when none of them listens there. */
  async connect(port: number): Promise<Socket> {
    const relay = [...this.relays].find((one) => one.listeningPorts().includes(port));
    if (!relay) throw new Error(`Nothing listens on port ${port}.`);
    return relay.connect(port);
  }
}
