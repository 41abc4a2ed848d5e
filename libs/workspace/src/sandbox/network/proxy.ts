import { lookup } from 'node:dns/promises';
import { BlockList, isIP, type LookupFunction, type Socket } from 'node:net';
import { isListed, isLoopback } from '@countersign/core';
import type { ConnectionStats, PrepareRequestFunctionResult, Server } from 'proxy-chain';
import { npmProxy } from '../registries';

const MOST_NOTED = 20;

const PRIVATE = new BlockList();
for (const range of [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12'],
  ...['192.168.0.0/16', '::/127', 'fc00::/7', 'fe80::/10'],
]) {
  const [address = '', bits] = range.split('/');
  PRIVATE.addSubnet(address, Number(bits), address.includes(':') ? 'ipv6' : 'ipv4');
}

export interface Reachable {
  /** Only where they lead to a public address, or to one that is listed too. */
  readonly hosts: readonly string[];
  readonly trustedHosts: readonly string[];
}

/** One command's only way out. It notes what it turns down, since most clients hide a proxy's answer. */
export class FilteringProxy {
  /** As they would have to be listed. */
  readonly refused = new Set<string>();
  /** For each trusted host that was tried, whether it has ever answered. */
  private readonly answered = new Map<string, boolean>();
  private server: Promise<Server> | undefined;

  constructor(private readonly reachable: Reachable) {}

  async accept(socket: Socket): Promise<void> {
    // Most commands never call out, so the library is loaded only for the first that does.
    const { server } = await (this.server ??= this.start());
    server.emit('connection', socket);
    socket.resume();
  }

  /** Trusted hosts, such as a registry, that were tried and never answered. */
  unreachable(): string[] {
    return [...this.answered].flatMap(([host, hasAnswered]) => (hasAnswered ? [] : host));
  }

  note(host: string, port: number, hasAnswered: boolean): void {
    if (isListed(this.reachable.trustedHosts, host, port))
      this.answered.set(host, hasAnswered || this.answered.get(host) === true);
  }

  private async start(): Promise<Server> {
    const { Server: ProxyServer, RequestError } = await import('proxy-chain');
    const targets = new Map<number, [host: string, port: number]>();
    const server = new ProxyServer({
      prepareRequestFunction: async ({ connectionId, hostname, port, isHttp }) => {
        targets.set(connectionId, [hostname, port]);
        const route = await this.route(hostname.toLowerCase(), port, isHttp);
        if (typeof route !== 'string') return route;
        if (this.refused.size < MOST_NOTED)
          this.refused.add([80, 443].includes(port) ? route : `${route}:${port}`);
        throw new RequestError(`Countersign's sandbox does not allow ${route}:${port}.`, 403);
      },
    });
    return server.on(
      'connectionClosed',
      ({ connectionId, stats }: { connectionId: number; stats?: ConnectionStats }) => {
        const target = targets.get(connectionId);
        targets.delete(connectionId);
        if (target) this.note(...target, Boolean(stats?.trgRxBytes));
      },
    );
  }

  /** How to get there, or the host that would have to be listed. */
  private async route(
    host: string,
    port: number,
    isHttp: boolean,
  ): Promise<PrepareRequestFunctionResult | string> {
    const { hosts, trustedHosts } = this.reachable;
    const isTrusted = isListed(trustedHosts, host, port);
    if (!isTrusted && !isListed(hosts, host, port)) return host;
    const upstreamProxyUrl = upstreamFor(host, isHttp);
    if (upstreamProxyUrl) return { upstreamProxyUrl };
    if (isLoopback(host) || isIP(host.replace(/^\[|\]$/g, ''))) return {};

    const found = await lookup(host, { all: true });
    const named = ({ address, family }: (typeof found)[number]): string =>
      family === 6 ? `[${address}]` : address;
    const forbidden = found.find(
      (one) =>
        PRIVATE.check(one.address, one.family === 6 ? 'ipv6' : 'ipv4') && !isListed(hosts, named(one), port),
    );
    if (forbidden && !isTrusted) return named(forbidden);
    // The addresses that were judged, and not what a second look-up might say.
    const dnsLookup: LookupFunction = (_host, { all }, answer) =>
      all ? answer(null, found) : answer(null, found[0]?.address ?? '', found[0]?.family);
    return { dnsLookup: dnsLookup as unknown as PrepareRequestFunctionResult['dnsLookup'] };
  }
}

/** The machine's own proxy, unless the host is excepted from it. */
function upstreamFor(host: string, isHttp: boolean): string | undefined {
  const variable = (name: string): string | undefined =>
    [process.env[name], process.env[name.toUpperCase()]].find(Boolean);
  const exceptions = (variable('no_proxy') ?? '')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  const isExcepted = exceptions.some(
    (entry) => entry === '*' || `.${host}`.endsWith(`.${entry.replace(/^\*?\./, '').replace(/:\d+$/, '')}`),
  );
  if (isExcepted || isLoopback(host)) return undefined;
  const url = variable(isHttp ? 'http_proxy' : 'https_proxy') ?? variable('all_proxy') ?? npmProxy();
  return url === undefined || url.includes('://') ? url : `http://${url}`;
}
