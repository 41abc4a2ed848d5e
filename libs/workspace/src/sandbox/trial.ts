import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { Redactor } from '@countersign/core';
import { runCommand, succeeded } from '../commands';
import { removeAll } from '../files/folders';
import type { SandboxBackend } from './backend';
import { Sandbox } from './sandbox';

const TIMEOUT_MS = 30_000;
const CACHED = '.cargo/git/trial';

const FILES = `
fail() { echo "$1" >&2; exit 1; }
: > written && : > "$HOME/written" && : > "\${TMPDIR:-/tmp}/written" || exit 1
echo changed > "$HOME/${CACHED}" || exit 1
(: > "$1/guarded/file") 2>/dev/null && fail 'it let a forbidden write through'
(read -r _ < "$1/unnamed") 2>/dev/null && fail 'it let a forbidden read through'
(read -r _ < "$1/guarded/hidden/file") 2>/dev/null && fail 'it showed a hidden file'
`;

/** With namespaces the kernel vouches for this. On macOS it rests on our rules, so they are tried. */
const SOCKETS = `
kill -0 "$2" 2>/dev/null && fail 'it let the server be signalled'
/usr/bin/nc -w 1 -U "$1/socket" </dev/null 2>/dev/null && fail 'it let a socket of the machine be reached'
/usr/bin/nc -z -w 1 127.0.0.1 "$3" 2>/dev/null || fail 'it cannot reach its proxy'
/usr/bin/nc -vz -w 1 0.0.0.1 9 2>&1 | grep -q 'not permitted' || fail 'it let the network be reached'
`;

/** Being installed proves little: containers and hardened kernels refuse the namespaces. Rejects with the complaint. */
export async function tryOut(backend: SandboxBackend, scratch: string): Promise<void> {
  await mkdir(scratch, { recursive: true });
  const root = await mkdtemp(join(scratch, `${process.pid}-`));
  const at = (path: string): string => join(root, path);
  const listeners = backend.hasNamespaces
    ? []
    : [createServer((socket) => socket.end()).listen(0, '127.0.0.1'), createServer().listen(at('socket'))];
  try {
    await Promise.all(listeners.map((listener) => once(listener, 'listening')));
    for (const folder of ['checkout', 'guarded/hidden', 'setup/.cargo/git'])
      await mkdir(at(folder), { recursive: true });
    for (const file of ['unnamed', 'guarded/hidden/file', `setup/${CACHED}`])
      await writeFile(at(file), 'kept\n');
    const port = (listeners[0]?.address() as AddressInfo | undefined)?.port ?? 0;
    let printed = '';
    const result = await runCommand({
      command: [
        '/bin/sh',
        '-c',
        `${FILES}${backend.hasNamespaces ? '' : SOCKETS}:`,
        'trial',
        root,
        `${process.pid}`,
        `${port}`,
      ],
      cwd: at('checkout'),
      sandbox: new Sandbox(backend, {
        checkout: at('checkout'),
        scratch,
        readable: [at('guarded')],
        hidden: [at('guarded/hidden')],
        setupHomes: [at('setup')],
      }),
      timeoutMs: TIMEOUT_MS,
      redactor: new Redactor([]),
      outputLimitBytes: 10_000,
      onOutput: (_, text) => (printed += text),
    });
    if (!succeeded(result) || !existsSync(at('checkout/written')))
      throw new Error((printed.trim() || (result.error ?? 'it ran nothing')).split('\n', 1).join(''));
  } finally {
    for (const listener of listeners) listener.close();
    await removeAll(root);
  }
}
