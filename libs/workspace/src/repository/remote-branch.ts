import { CountersignError, truncate } from '@countersign/core';
import { RECEIPTS_REF } from '../receipts/receipt-notes';
import { branchRef, textOrNull, userGit } from './user-git';

/** A branch on one of the remotes that the user has configured. */
export class RemoteBranch {
  private constructor(
    readonly root: string,
    private readonly remote: string,
    readonly url: string,
    readonly branch: string,
  ) {}

  static async find(root: string, remote: string, branch: string): Promise<RemoteBranch> {
    const git = userGit(root);
    const url = await textOrNull(git, ['remote', 'get-url', '--push', '--', remote]);
    if (url === null) {
      const message = `${root} has no remote named "${truncate(remote, 60)}". Add it with \`git remote add\`.`;
      throw new CountersignError('BAD_INPUT', message);
    }
    if ((await textOrNull(git, ['check-ref-format', branchRef(branch)])) === null) {
      throw new CountersignError(
        'BAD_INPUT',
        `"${truncate(branch, 60)}" cannot name a branch. Choose another.`,
      );
    }
    return new RemoteBranch(root, remote, url, branch);
  }

  /** To be run in the repository. It takes the receipts along, and no refspec of it can force. */
  async pushCommand(commit: string): Promise<string[]> {
    const receipts = await textOrNull(userGit(this.root), ['show-ref', '--verify', RECEIPTS_REF]);
    const refspecs = [`${commit}:${branchRef(this.branch)}`];
    if (receipts !== null) refspecs.push(`${RECEIPTS_REF}:${RECEIPTS_REF}`);
    return ['git', 'push', '--atomic', '--no-follow-tags', '--', this.remote, ...refspecs];
  }
}
