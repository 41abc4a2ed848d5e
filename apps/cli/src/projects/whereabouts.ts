import { messageOf, shortId } from '@countersign/core';
import { isGitUrl } from '@countersign/workspace';
import { agrees, type Client, type Output, shellWord } from '../kit';
import type { Project } from './projects';
import { type LagDetailFragment, SyncTargetDocument, WhereaboutsDocument } from './whereabouts.generated';

interface Start {
  project: Project;
  /** Where the user stands, or the URL that they named. */
  address: string;
  targetBranch?: string;
  /** Whether the command takes --target. */
  canChoose: boolean;
}

/** Before any work: says what it starts from when that may surprise, and offers what was fetched. */
export async function sayWhereWorkStarts(client: Client, output: Output, start: Start): Promise<void> {
  const { project, address, targetBranch: branch } = start;
  const { project: found } = await client.request(WhereaboutsDocument, { id: project.id, branch });
  if (branch === undefined) {
    const checkedOut = address === project.path ? found?.checkedOutBranch : await branchOfClone(address);
    if (checkedOut && checkedOut !== project.targetBranch) output.warn(elsewhere(checkedOut, start));
  }
  const lag = found?.lag;
  if (!lag) return;
  output.warn(`${lag.message} ${syncHint(project, lag)}`);
  if (lag.ahead > 0 || !(await agrees(output, `Bring ${lag.branch} up to ${lag.upstream} first?`))) return;
  await client.request(SyncTargetDocument, { input: { projectId: project.id, targetBranch: branch } }).then(
    ({ syncTarget }) => output.tell(syncTarget.message),
    (error: unknown) => output.warn(messageOf(error)),
  );
}

export function syncHint(project: Pick<Project, 'id' | 'targetBranch'>, lag: LagDetailFragment): string {
  const target = lag.branch === project.targetBranch ? '' : ` --target ${shellWord(lag.branch)}`;
  return `${lag.ahead === 0 ? 'Bring it up' : 'Merge the two'} with: countersign project sync ${shortId(project.id)}${target}`;
}

function elsewhere(checkedOut: string, { project, canChoose }: Start): string {
  const starts = `This starts from ${project.targetBranch} and lands there`;
  if (checkedOut === 'HEAD')
    return `${starts}; your checkout is on a detached HEAD.${canChoose ? ' Choose a branch with --target BRANCH.' : ''}`;
  const option = `--target ${shellWord(checkedOut)}`;
  const forGood = `countersign project set ${option}`;
  const choice = canChoose ? `add ${option}, or for good: ${forGood}` : `run: ${forGood}`;
  return `${starts}, though you are on ${checkedOut}. To work on that, ${choice}`;
}

/** A project that was added by its URL has no checkout of its own. */
async function branchOfClone(address: string): Promise<string | null> {
  return isGitUrl(address) ? null : (await import('./locate')).checkedOutBranch(address);
}
