import { Git, GitError, type GitEnvironment } from '../git/git';

/** The variables that choose a person's configuration and identity, and cannot redirect a command. */
const PERSONAL_VARIABLE = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|(AUTHOR|COMMITTER)_(NAME|EMAIL))$/;

const TRANSPORT_VARIABLE = /^GIT_(SSH|SSH_COMMAND|SSH_VARIANT|ASKPASS|SSL_\w+|PROXY_\w+|LFS_\w+)$/;

/** Makes git sync objects and refs, which it does not by default. */
export const SYNCED = ['-c', 'core.fsync=objects,pack-metadata,reference,index'];

/** Git with the user's own configuration. */
export function userGit(directory: string, env: GitEnvironment = {}): Git {
  return new Git(directory, { ...inherited(PERSONAL_VARIABLE), ...env });
}

/** With the user's credentials too, and never a prompt for them. */
export function remoteGit(directory: string, env: GitEnvironment = {}): Git {
  return new Git(directory, { ...userVariables(), ...env });
}

/** All that `remoteGit` sets. */
export function userVariables(): GitEnvironment {
  const silent = { SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'force' };
  return { ...inherited(PERSONAL_VARIABLE), ...inherited(TRANSPORT_VARIABLE), ...silent };
}

function inherited(pattern: RegExp): GitEnvironment {
  const variables = Object.entries(process.env).flatMap(([name, value]) =>
    pattern.test(name) && value !== undefined ? [[name, value] as const] : [],
  );
  return Object.fromEntries(variables);
}

/** The output of a command that answers "there is none" by failing. */
export async function textOrNull(git: Git, args: readonly string[]): Promise<string | null> {
  const { exitCode, stdout } = await git.attempt(args);
  return exitCode === 0 ? stdout.toString().replace(/\n$/, '') : null;
}

export function branchRef(branch: string): string {
  return `refs/heads/${branch}`;
}

export function branchName(ref: string): string {
  return ref.replace(/^refs\/heads\//, '');
}

export async function tipOrNull(git: Git, branch: string): Promise<string | null> {
  // No argument of a process can hold a NUL, and no branch's name does.
  if (branch.includes('\0')) return null;
  const args = ['show-ref', '--verify', '--hash', branchRef(branch)];
  const result = await git.attempt(args);
  if (result.exitCode === 0) return result.stdout.toString().trim();
  if (result.stderr.includes('not a valid ref')) return null;
  throw new GitError(git.directory, args, result);
}

export function commonDirectoryOf(git: Git): Promise<string> {
  return git.text(['rev-parse', '--path-format=absolute', '--git-common-dir']);
}
