import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';

const EVERYWHERE = ['/usr', '/bin', '/sbin', '/etc', '/opt', '/nix/store', '/nix/var/nix/profiles'];
const LINUX = [
  ...['/lib', '/lib32', '/lib64', '/libx32', '/sys', '/snap', '/gnu/store', '/run/current-system'],
  ...['/etc/resolv.conf', '/var/cache/fontconfig', '/var/lib/ca-certificates', '/var/lib/dpkg'],
];
const MACOS = ['/System', '/Library', '/Applications', '/private/var/db', '/private/var/select'];

export const SYSTEM_FOLDERS = [...EVERYWHERE, ...(process.platform === 'darwin' ? MACOS : LINUX)];

const READABLE_BY_ALL = 0o004;
let secrets: Promise<string[]> | undefined;

/** What not every account may read in /etc, such as host keys. As root, a command would own those files. */
export function systemSecrets(): Promise<string[]> {
  return (secrets ??= process.getuid?.() === 0 ? privateBelow('/etc') : Promise.resolve([]));
}

async function privateBelow(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const found = entries
    .filter((entry) => !entry.isSymbolicLink())
    .map(async (entry) => {
      const path = join(folder, entry.name);
      const stats = await lstat(path).catch(() => null);
      if (stats && !(stats.mode & READABLE_BY_ALL)) return [path];
      return entry.isDirectory() ? privateBelow(path) : [];
    });
  return (await Promise.all(found)).flat();
}
