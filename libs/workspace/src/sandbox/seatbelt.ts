import type { SandboxBackend } from './backend';
import type { Mount } from './mounts';

const LOOPBACK_ONLY = [
  '(deny network-outbound (remote ip))',
  '(allow network-outbound (remote ip "localhost:*"))',
];

/** macOS. It has never run in our tests, so only the probe at first use vouches for it. */
export const seatbelt: SandboxBackend = {
  name: 'sandbox-exec',
  program: '/usr/bin/sandbox-exec',
  remedy: 'Start Countersign outside any other sandbox.',

  // Of the rules that match, the last one holds.
  arguments: ({ mounts, network }) => [
    '-p',
    [
      '(version 1) (allow default) (deny file-write*) (allow file-write* (subpath "/dev"))',
      '(deny appleevent-send) (deny lsopen)',
      ...(network ? [] : LOOPBACK_ONLY),
      ...mounts.map(rulesOf),
    ].join('\n'),
  ],

  groupOf: (pid) => pid,
};

function rulesOf({ path, access }: Mount): string {
  const quoted = `"${path.replace(/["\\]/g, '\\$&')}"`;
  const rule = (allowed: boolean, operation: string): string =>
    `(${allowed ? 'allow' : 'deny'} ${operation} (subpath ${quoted}))`;
  return [
    rule(access !== 'none', 'file-read-data'),
    rule(access !== 'none', 'network-outbound'),
    rule(access === 'write', 'file-write*'),
    `(deny file-write-unlink (literal ${quoted}))`,
  ].join(' ');
}
