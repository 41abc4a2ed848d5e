const WEB_PORTS = [80, 443];

export function splitHost(entry: string): { name: string; port: number | null } {
  const [, name = entry, port] = /^(.*):(\d+)$/.exec(entry) ?? [];
  return { name, port: port === undefined ? null : Number(port) };
}

export function isLoopback(name: string): boolean {
  return ['localhost', '127.0.0.1', '[::1]', '0.0.0.0'].includes(name);
}

/** An entry with no port stands for 80 and 443, and `*.example.com` for every name below that. */
export function isListed(entries: readonly string[], host: string, port: number): boolean {
  const wanted = host.toLowerCase().replace(/\.$/, '');
  return entries.map(splitHost).some((entry) => {
    const isName = entry.name.startsWith('*.') ? wanted.endsWith(entry.name.slice(1)) : entry.name === wanted;
    return isName && (entry.port === null ? WEB_PORTS.includes(port) : entry.port === port);
  });
}
