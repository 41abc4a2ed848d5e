import { realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { CountersignError } from '@countersign/core';
import type { Git } from '../git';
import { branchName, textOrNull, userGit } from './user-git';
import { interruptedBranch } from './worktrees';

const USUAL_BRANCHES = ['main', 'master', 'trunk'];

/** The root of the repository around `folder` (for a bare one, its git-dir), and the way back down. */
export async function findRoot(folder: string): Promise<{ root: string; subdirectory: string }> {
  const directory = await realpath(folder).catch((cause: unknown) => {
    const message = `The folder ${path.resolve(folder)} does not exist or cannot be read. Check the path.`;
    throw new CountersignError('NOT_FOUND', message, { cause });
  });
  if (!(await stat(directory)).isDirectory()) {
    throw new CountersignError('BAD_INPUT', `${directory} is a file. Give the repository's folder.`);
  }

  const git = userGit(directory);
  const probe = await git.attempt(['rev-parse', '--is-bare-repository', '--is-inside-work-tree']);
  if (probe.exitCode !== 0) throw unreadable(directory, probe.stderr);
  const [isBare, isInWorktree] = probe.stdout.toString().split('\n');
  if (isBare === 'true')
    return { root: await git.text(['rev-parse', '--absolute-git-dir']), subdirectory: '' };
  if (isInWorktree !== 'true') {
    throw new CountersignError('BAD_INPUT', `${directory} is inside .git. Give the folder of the checkout.`);
  }
  const [root, prefix] = await Promise.all([
    git.text(['rev-parse', '--show-toplevel']),
    git.text(['rev-parse', '--show-prefix']),
  ]);
  return { root, subdirectory: prefix.replace(/\/$/, '') };
}

export async function findDefaultBranch(git: Git): Promise<string> {
  const current =
    (await textOrNull(git, ['symbolic-ref', '--quiet', 'HEAD'])) ??
    (await interruptedBranch(await git.text(['rev-parse', '--absolute-git-dir'])));
  if (current) return branchName(current);

  const refs = await git.text(['for-each-ref', '--format=%(refname)', 'refs/heads']);
  const branches = refs
    .split('\n')
    .map(branchName)
    .filter((branch) => branch !== '' && !branch.startsWith('countersign/'));
  const remoteHead = await textOrNull(git, ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD']);
  const likely = [remoteHead?.replace('refs/remotes/origin/', '') ?? '', ...USUAL_BRANCHES];
  const branch = branches.length === 1 ? branches[0] : likely.find((name) => branches.includes(name));
  if (branch) return branch;
  throw new CountersignError(
    'BAD_INPUT',
    `${git.directory} is on a detached HEAD, and no branch looks like its main one. ` +
      'Run `git switch BRANCH` or `git switch -c BRANCH` there, or name the target branch.',
  );
}

function unreadable(directory: string, stderr: string): CountersignError {
  const distrusted = /dubious ownership in repository at '(.*)'/.exec(stderr)?.[1];
  if (distrusted) {
    return new CountersignError(
      'FORBIDDEN',
      `Git distrusts ${distrusted}, because another user owns it. If you trust it, run ` +
        `\`git config --global --add safe.directory '${distrusted}'\`.`,
    );
  }
  return new CountersignError(
    'BAD_INPUT',
    stderr.includes('not a git repository')
      ? `${directory} is not a git repository. Run \`git init\` and make a first commit there, or give another folder.`
      : `Git cannot read ${directory}: ${stderr.trim()}\nFix that, then try again.`,
  );
}
