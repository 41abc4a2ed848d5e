import type { Lag } from '@countersign/core';
import type { Git } from '../git';
import { branchName, branchRef, textOrNull } from './user-git';

export interface UpstreamLag extends Lag {
  /** Where the branch and its upstream were when they were compared. */
  head: string;
  upstreamHead: string;
}

/** Null unless the branch has an upstream with commits that it lacks. Nothing is fetched. */
export async function lagOf(git: Git, branch: string): Promise<UpstreamLag | null> {
  const format =
    '--format=%(refname)%00%(objectname)%00%(upstream)%00%(upstream:short)%00%(upstream:trackshort)';
  const listing = await git.text(['for-each-ref', format, branchRef(branch)]);
  const [ref, head = '', upstreamRef = '', upstream = '', track = ''] = listing.split('\0');
  if (ref !== branchRef(branch) || !track.startsWith('<')) return null;
  const upstreamHead = await git.text(['rev-parse', '--verify', `${upstreamRef}^{commit}`]);
  const counts = await git.text(['rev-list', '--left-right', '--count', `${head}...${upstreamHead}`, '--']);
  const [ahead = 0, behind = 0] = counts.split('\t').map(Number);
  return behind === 0 ? null : { upstream, behind, ahead, head, upstreamHead };
}

/** As git says it: HEAD when that is detached. Null in a bare repository. */
export async function checkedOutBranch(git: Git): Promise<string | null> {
  if ((await git.text(['rev-parse', '--is-bare-repository'])) === 'true') return null;
  return branchName((await textOrNull(git, ['symbolic-ref', '--quiet', 'HEAD'])) ?? 'HEAD');
}
