import { BlockList, isIP, isIPv6 } from 'node:net';

/**
 * Who sent a request. Each proxy appends its own peer to X-Forwarded-For, so the list is believed from the
 * right, and only as far as trusted proxies wrote it.
 */
export function clientAddress(
  peer: string,
  forwardedFor: string | string[] | undefined,
  trustedProxies: readonly string[],
): string {
  const trusted = new BlockList();
  for (const proxy of trustedProxies) {
    const [address = '', bits] = proxy.split('/');
    if (bits === undefined) trusted.addAddress(address, familyOf(address));
    else trusted.addSubnet(address, Number(bits), familyOf(address));
  }
  let client = plain(peer);
  for (const hop of String(forwardedFor ?? '')
    .split(',')
    .map(plain)
    .toReversed()) {
    if (!trusted.check(client, familyOf(client)) || isIP(hop) === 0) break;
    client = hop;
  }
  return client;
}

/** Without the port that some proxies add, and without the prefix that IPv4 has on an IPv6 socket. */
function plain(address: string): string {
  return address
    .trim()
    .replace(/^(?:\[(.+)\]|([\d.]+))(?::\d+)?$/, '$1$2')
    .replace(/^::ffff:(?=\d+\.)/i, '');
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}
