import { dirname } from 'node:path';
import type { Confinement, SandboxBackend } from './backend';
import type { Mount } from './mounts';

/** It shares the machine's loopback: macOS has no other. Its own Unix sockets are allowed with its folders. */
const LOOPBACK_ONLY = '(deny network-outbound) (allow network-outbound (remote ip "localhost:*"))';
const ANY_HOST =
  '(deny network-outbound) (allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))';

/** macOS. It has never run in our tests, so only the probe at first use vouches for it. */
export const seatbelt: SandboxBackend = {
  name: 'sandbox-exec',
  hasNamespaces: false,
  hasOverlays: false,
  commandLine: (confinement) => ({
    argv: ['/usr/bin/sandbox-exec', '-p', profileOf(confinement), ...confinement.argv],
    env: confinement.env,
  }),
  leaderOf: (pid) => pid,
};

/** Of the rules that match, the last one holds. */
function profileOf({ layout, doors, cwd }: Confinement): string {
  const usesKeychain = layout.some(({ path }) => path.endsWith('/Library/Keychains'));
  return [
    '(version 1) (allow default) (deny file-read-data file-write*)',
    '(allow file-read-data file-write* (subpath "/dev"))',
    '(deny appleevent-send) (deny lsopen) (deny job-creation)',
    '(deny process-info* signal) (allow process-info* signal (target same-sandbox))',
    ...(usesKeychain ? [] : ['(deny mach-lookup (global-name "com.apple.SecurityServer"))']),
    doors ? LOOPBACK_ONLY : ANY_HOST,
    ...layout.flatMap(rulesOf),
    // bun lists each folder above its own.
    ...foldersAbove(cwd).map((folder) => `(allow file-read-data (literal ${quoted(folder)}))`),
  ].join('\n');
}

function rulesOf(mount: Mount): string[] {
  if (mount.kind === 'link') return [];
  const path = quoted('source' in mount ? mount.source : mount.path);
  const rule = (allowed: boolean, operation: string): string =>
    `(${allowed ? 'allow' : 'deny'} ${operation} (subpath ${path}))`;
  return [
    rule(mount.kind !== 'hidden', 'file-read-data'),
    rule(mount.kind === 'write', 'network-outbound'),
    rule(mount.kind === 'write', 'file-write*'),
    `(deny file-write-unlink (literal ${path}))`,
  ];
}

function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&')}"`;
}
