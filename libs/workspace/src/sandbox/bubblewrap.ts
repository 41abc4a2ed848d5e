import { readFileSync } from 'node:fs';
import type { SandboxBackend } from './backend';
import type { Mount } from './mounts';

export const bubblewrap: SandboxBackend = {
  name: 'bubblewrap',
  program: 'bwrap',
  remedy: 'Install bubblewrap, and let it create user namespaces.',

  arguments: ({ mounts, network }) => [
    ...['--ro-bind', '/', '/', '--dev', '/dev'],
    // With a /proc of its own, it sees neither the server's environment nor the files that it has open.
    ...['--unshare-pid', '--proc', '/proc', '--unshare-ipc'],
    ...(network ? [] : ['--unshare-net']),
    // Root would otherwise keep the right to take the mounts away.
    ...['--cap-drop', 'ALL', '--die-with-parent', '--new-session'],
    ...mounts.flatMap(mountArguments),
    // Last, because the mounts inside a hidden folder need their mount points made.
    ...mounts.filter(isHiddenFolder).flatMap(({ path }) => ['--remount-ro', path]),
    '--',
  ],

  // bwrap does not pass a signal on: it dies, and the command is killed with no time to clean up.
  groupOf(pid) {
    try {
      return Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'), 10) || pid;
    } catch {
      return pid;
    }
  },
};

function isHiddenFolder({ access, isFolder }: Mount): boolean {
  return access === 'none' && isFolder;
}

function mountArguments({ path, access, isFolder }: Mount): string[] {
  if (access === 'none') return isFolder ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
  return [access === 'write' ? '--bind' : '--ro-bind', path, path];
}
