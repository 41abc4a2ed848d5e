import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Git } from '../git';
import { textOrNull } from './user-git';

const TIMEOUT_MS = 10_000;

/** The machine behind an alias, by the same ssh that git would run. `-G` only prints its configuration. */
export async function resolveSshHost(git: Git, alias: string): Promise<string> {
  const ssh =
    process.env['GIT_SSH_COMMAND'] ?? (await textOrNull(git, ['config', 'core.sshCommand'])) ?? 'ssh';
  const asking = promisify(execFile)('sh', ['-c', `${ssh} "$@"`, 'ssh', '-G', '--', alias], {
    cwd: git.directory,
    timeout: TIMEOUT_MS,
  });
  asking.child.stdin?.end();
  const { stdout } = await asking.catch(() => ({ stdout: '' }));
  return /^hostname (\S+)$/m.exec(stdout)?.[1] ?? alias;
}
