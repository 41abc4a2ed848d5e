import { readFileSync } from 'node:fs';
import { CountersignError } from '@countersign/core';
import type { CommandLine, Confinement, SandboxBackend } from './backend';
import type { Mount } from './mounts';
import { type Doorman, RELAY } from './network/inside';

/** Threads count too. It only slows a fork bomb down until the watch sees it, and root ignores it. */
const TASKS_PER_PROCESS = 8;
const NOBODY = '65534';

/** The helpers get no variable of the command's, and the command never gets the channel. */
const PRELUDE = `
(cd / && exec /usr/bin/env -i NODE_CHANNEL_FD=3 "$1" -e "$2" $3 </dev/null) || exit 125
exec 3>&-
[ -z "$6" ] || (cd / && exec /usr/bin/env -i "$4" -e "$5" "$6" >/dev/null 2>&1 &)
{ ulimit -u "$7" || ulimit -p "$7"; } 2>/dev/null
unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE OLDPWD
shift 7
exec "$@"`;

interface Abilities {
  /** From version 0.11, where the kernel and the file system agree. */
  readonly hasOverlays: boolean;
  /** From version 0.7. */
  readonly hasSizes: boolean;
  readonly doorman: Doorman;
}

/** Linux. `program` is a full path, so that a command's own PATH cannot stand another program in for it. */
export function bubblewrap(program: string, { hasOverlays, hasSizes, doorman }: Abilities): SandboxBackend {
  const commandLine = ({ layout, argv, cwd, env, limits, doors, isNeverRoot }: Confinement): CommandLine => {
    const size = hasSizes ? ['--size', String(limits.temporary)] : [];
    const readOnly = layout.filter((mount) => mount.kind === 'hidden' && mount.isFolder);
    const options = [
      // With a /proc of its own, it sees neither the server's environment nor the files that it has open.
      ...['--dev', '/dev', '--unshare-pid', '--proc', '/proc', '--unshare-ipc'],
      ...(doors ? ['--unshare-net'] : []),
      ...(isNeverRoot && process.getuid?.() === 0
        ? ['--unshare-user', '--uid', NOBODY, '--gid', NOBODY]
        : []),
      // Root would otherwise keep the right to take the mounts away.
      ...['--cap-drop', 'ALL', '--die-with-parent', '--new-session'],
      ...layout.flatMap((mount) => optionsOf(mount, size)),
      // Last, because the mounts inside them need their mount points made.
      ...[...readOnly.map(({ path }) => path), '/dev', '/'].flatMap((path) => ['--remount-ro', path]),
      // Not as its own environment, where LD_PRELOAD would act outside, nor as arguments, which anyone can list.
      ...Object.entries(env).flatMap((variable) => ['--setenv', ...variable]),
      ...['--chdir', cwd],
    ];
    if (options.some((option) => option.includes('\0')))
      throw new CountersignError('BAD_INPUT', 'A variable or a path holds a NUL character. Remove it.');
    const opening = [doorman.program, doorman.script, doors?.ports.join(' ') ?? ''];
    const helpers = [...opening, process.execPath, RELAY, `${doors?.relayPort ?? ''}`];
    const tasks = String(limits.processes * TASKS_PER_PROCESS);
    return {
      argv: [program, '--args', '4', '--', '/bin/sh', '-c', PRELUDE, 'sandbox', ...helpers, tasks, ...argv],
      env: {},
      handshake: options.map((option) => `${option}\0`).join(''),
    };
  };
  return { name: 'bubblewrap', hasNamespaces: true, hasOverlays, commandLine, leaderOf };
}

/** bwrap does not pass a signal on: it dies, and the command is killed with no time to clean up. */
function leaderOf(pid: number): number {
  try {
    return Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'), 10) || pid;
  } catch {
    return pid;
  }
}

function optionsOf(mount: Mount, size: readonly string[]): string[] {
  const { path } = mount;
  switch (mount.kind) {
    case 'read':
      return ['--ro-bind-try', mount.source, path];
    case 'write':
      return ['--bind', mount.source, path];
    case 'hidden':
      return mount.isFolder ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
    case 'link':
      return ['--symlink', mount.target, path];
    case 'temporary':
      return ['--perms', '1777', ...size, '--tmpfs', path];
    case 'overlay':
      return [
        ...mount.lowers.flatMap((lower) => ['--overlay-src', lower]),
        '--overlay',
        mount.upper,
        mount.work,
        path,
      ];
  }
}
