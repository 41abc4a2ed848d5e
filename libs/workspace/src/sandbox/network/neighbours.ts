import type { Relay } from './relay';

/** The commands that serve in one workspace, such as a dev server. A later command there finds their ports open. */
export class Neighbours {
  readonly relays = new Set<Relay>();

  byPort(): Map<number, Relay> {
    return new Map([...this.relays].flatMap((relay) => relay.listeningPorts().map((port) => [port, relay])));
  }
}
