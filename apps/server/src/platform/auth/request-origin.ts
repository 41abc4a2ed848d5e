import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import type { ServerConfig } from '../server-config';

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

export const SIGN_IN_NEEDED =
  'Not signed in. Send "Authorization: Bearer TOKEN" with the operator\'s token, or run `countersign open` to sign a browser in.';

/**
 * Why a request must be refused whatever its credentials, or null. The Host check stops DNS rebinding, and
 * the Origin check stops another site, or another port of this machine, from using the cookie.
 */
export function foreignRequest({ host, origin }: IncomingHttpHeaders, config: ServerConfig): string | null {
  const url = URL.parse(`http://${host ?? ''}`);
  if (!url || !isOwnHost(url.hostname.replace(/^\[|\]$/g, ''), config)) {
    return 'This server does not answer to that Host. Use its own address, or add the name to allowedHosts in config.yml.';
  }
  if (origin !== undefined && URL.parse(origin)?.host !== url.host) {
    return "Requests from another Origin are refused. Open the Action Center at this server's own address.";
  }
  return null;
}

function isOwnHost(hostname: string, { host, settings }: ServerConfig): boolean {
  const names = [...LOOPBACK, host, ...settings.allowedHosts].map((name) => name.toLowerCase());
  // An address cannot be rebound, and a server open to the network is reached by one.
  return names.includes(hostname) || (!LOOPBACK.includes(host) && isIP(hostname) !== 0);
}
