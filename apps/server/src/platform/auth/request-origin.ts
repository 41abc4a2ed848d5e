import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import type { ServerConfig } from '../server-config';

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

export const SIGN_IN_NEEDED =
  'Not signed in. Send "Authorization: Bearer TOKEN" with your own token or the operator\'s, or run `countersign open` to sign a browser in.';

/**
 * Why a request must be refused whatever its credentials, or null. The Host check stops DNS rebinding, and
 * the Origin check stops another site, or another port of this machine, from using the cookie.
 */
export function foreignRequest({ host, origin }: IncomingHttpHeaders, config: ServerConfig): string | null {
  const url = URL.parse(`http://${host ?? ''}`);
  if (!url || !isOwnHost(hostnameOf(url), config)) {
    return 'This server does not answer to that Host. Use its own address, or set publicUrl or allowedHosts in config.yml.';
  }
  if (origin !== undefined && !isOwnOrigin(origin, url.host, config)) {
    return "Requests from another Origin are refused. Open the Action Center at this server's own address.";
  }
  return null;
}

/** A proxy may pass the Host on, or put the server's own in its place. */
function isOwnOrigin(origin: string, host: string, { proxy: { publicUrl } }: ServerConfig): boolean {
  const url = URL.parse(origin);
  if (publicUrl !== undefined && url?.host === new URL(publicUrl).host) return url.origin === publicUrl;
  return url?.host === host;
}

function hostnameOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

function isOwnHost(hostname: string, { host, settings, proxy: { publicUrl } }: ServerConfig): boolean {
  const publicName = publicUrl === undefined ? [] : [hostnameOf(new URL(publicUrl))];
  const names = [...LOOPBACK, host, ...publicName, ...settings.allowedHosts].map((name) =>
    name.toLowerCase(),
  );
  // An address cannot be rebound, and a server open to the network is reached by one.
  return names.includes(hostname) || (!LOOPBACK.includes(host) && isIP(hostname) !== 0);
}
