import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { isLoopback, splitHost } from '@countersign/core';
import type { SandboxPolicy } from '../policy';
import { FilteringProxy, type Reachable } from './proxy';
import { Relay } from './relay';

/** Above the range from which Linux picks ports, and of no known program. */
const PROXY_PORT = 61_417;
const RELAY_PORT = 61_418;
const MOST_CONNECTIONS = 512;
const PUBLISH_POLL_MS = 100;

type Dial = () => Promise<Socket>;

/** All that leads in and out of one command's network. */
export class Gateway {
  readonly proxy: FilteringProxy;
  proxyPort = PROXY_PORT;
  /** Whether the proxy's listener has arrived. */
  hasProxy = false;
  readonly relayPort: number | null;
  private readonly forwards = new Map<number, Dial>();
  private readonly listeners = new Set<Server>();
  private readonly sockets = new Set<Socket>();
  private relay: Relay | undefined;
  private publishing: NodeJS.Timeout | undefined;

  constructor(
    reachable: Reachable,
    private readonly policy: Pick<SandboxPolicy, 'neighbours' | 'serves'>,
  ) {
    this.proxy = new FilteringProxy(reachable);
    this.relayPort = policy.serves === false ? null : RELAY_PORT;
    for (const { name, port } of [...reachable.hosts, ...reachable.trustedHosts].map(splitHost))
      if (port !== null && isLoopback(name)) this.forwards.set(port, () => this.dialMachine(name, port));
    const { neighbours } = policy;
    if (neighbours)
      for (const port of neighbours.ports()) this.forwards.set(port, () => neighbours.connect(port));
    if (typeof policy.serves === 'number') this.forwards.delete(policy.serves);
  }

  /** The ports of the command's loopback on which we answer. */
  get ports(): number[] {
    return [
      ...new Set([
        this.proxyPort,
        ...(this.relayPort === null ? [] : [this.relayPort]),
        ...this.forwards.keys(),
      ]),
    ];
  }

  /** Where there is only the machine's loopback, the proxy listens there. */
  async listenOnMachine(): Promise<void> {
    const listener = createServer().listen(0, '127.0.0.1');
    await once(listener, 'listening');
    this.proxyPort = (listener.address() as AddressInfo).port;
    this.adopt(this.proxyPort, listener);
  }

  /** Takes over a listener from inside. */
  adopt(port: number, listener: Server): void {
    const dial = this.forwards.get(port);
    this.hasProxy ||= port === this.proxyPort;
    this.serve(listener, async (socket) => {
      if (port === this.proxyPort) await this.proxy.accept(socket);
      else if (port === this.relayPort) this.relay?.offer(socket);
      else if (dial) this.join(socket, await dial());
    });
  }

  /** Call it once the doors are open, and before the command starts. */
  begin(leader: number): void {
    const { serves, neighbours } = this.policy;
    if (serves === false) return;
    const relay = (this.relay = new Relay(leader, this.ports));
    neighbours?.relays.add(relay);
    if (serves === true) return;
    // Not before the command listens, so that an open port on the machine means the same as without a sandbox.
    this.publishing = setInterval(() => {
      if (!relay.listeningPorts().includes(serves)) return;
      clearInterval(this.publishing);
      this.serve(createServer().listen(serves, '127.0.0.1'), async (socket) =>
        this.join(socket, await relay.connect(serves)),
      );
    }, PUBLISH_POLL_MS);
  }

  close(): void {
    clearInterval(this.publishing);
    if (this.relay) this.policy.neighbours?.relays.delete(this.relay);
    for (const listener of this.listeners) listener.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private serve(listener: Server, handle: (socket: Socket) => Promise<void>): void {
    this.listeners.add(listener);
    listener.maxConnections = MOST_CONNECTIONS;
    listener.on('error', () => undefined);
    listener.on('connection', (socket) => void handle(this.track(socket)).catch(() => socket.destroy()));
  }

  private track(socket: Socket): Socket {
    socket.allowHalfOpen = true;
    this.sockets.add(socket.setNoDelay());
    return socket.on('error', () => undefined).on('close', () => this.sockets.delete(socket));
  }

  private join(one: Socket, other: Socket): void {
    if (one.destroyed) return void other.destroy();
    this.track(other).pipe(one).pipe(other);
    one.on('close', () => other.destroySoon());
    other.on('close', () => one.destroySoon());
  }

  private async dialMachine(name: string, port: number): Promise<Socket> {
    const socket = connect({ port, host: 'localhost', allowHalfOpen: true });
    await once(socket, 'connect').finally(() => this.proxy.note(name, port, !socket.destroyed));
    return socket;
  }
}
