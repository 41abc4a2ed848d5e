import { Ancestry, History } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ForgesService } from '../../base/forges/forges.service';
import { CheckpointsService, type NewCheckpoint } from '../../change/checkpoints/checkpoints.service';
import { MergesService } from '../../change/checkpoints/merges.service';
import type { HeldWorkspace } from '../../change/checkpoints/workspaces.service';
import { PullRequestsService, type Visit } from './pull-requests.service';
import { SessionBranches } from './session-branches';

/** What someone else pushes to a pull request's branch becomes a checkpoint, and stays in the branch's history. */
@Injectable()
export class ForeignCommits {
  constructor(
    private readonly forges: ForgesService,
    private readonly checkpoints: CheckpointsService,
    private readonly merges: MergesService,
    private readonly branches: SessionBranches,
    private readonly pullRequests: PullRequestsService,
  ) {}

  /** Capture first. Gives the branch's tip, which the row then names unless a conflict is in the way. */
  async takeIn(visit: Visit, held: HeldWorkspace, targetHead: string): Promise<string | null> {
    const { row, fork, project } = visit;
    const tip = await (await this.forges.transport(fork.remote)).tip(row.branch);
    if (tip === null || tip === row.headCommit) return tip;
    const ours = [...row.proposals.map(({ commit }) => commit), held.session.branchCommit];
    if (ours.includes(tip) || tip === (await this.branches.lastPushed(held, row.branch))) {
      await this.pullRequests.update(row, { headCommit: tip });
    } else if (held.session.conflicts.length === 0) {
      await this.forges.fetchFor(held.session, project, fork, tip);
      await this.merge(
        visit,
        held,
        tip,
        (await new Ancestry(held.store).mergeBase(tip, targetHead)) ?? targetHead,
      );
    }
    return tip;
  }

  /** `theirBase` differs from the session's where they have merged the target, as "Update branch" does. */
  private async merge({ row }: Visit, held: HeldWorkspace, tip: string, theirBase: string): Promise<void> {
    const { store } = held;
    const history = History.ofStore(store);
    const [commit] = await history.commits([tip]);
    const known = row.headCommit ?? row.proposals.at(-1)?.commit ?? theirBase;
    const checkpoint: NewCheckpoint = {
      kind: 'CHANGES',
      description: `${commit?.author ?? 'Someone'} pushed ${tip.slice(0, 8)} to ${row.branch}`,
      alongside: () =>
        this.pullRequests.update(row, { headCommit: tip, keptCommit: tip, changedAt: new Date() }),
    };
    const isOnNewerBase = !(await history.contains(held.session.baseCommit, theirBase));
    if (isOnNewerBase && held.session.tree === (await store.treeOf(known))) {
      // Taken as it is, so that conflicts which they have resolved do not come back.
      const base = { baseCommit: theirBase, baseTree: await store.treeOf(theirBase) };
      const merged = await store.merge({
        base: held.session.baseCommit,
        ours: held.session.commit,
        theirs: theirBase,
      });
      if (merged.conflicts.length > 0) {
        await this.checkpoints.moveTo(held, await store.treeOf(tip), { ...checkpoint, kind: 'MERGE', base });
        return;
      }
    }
    if (isOnNewerBase) await this.merges.merge(held, theirBase);
    if (held.session.conflicts.length > 0) return;
    const { tree, conflicts } = await store.merge({ base: known, ours: held.session.commit, theirs: tip });
    await this.checkpoints.moveTo(held, tree, { ...checkpoint, conflicts });
  }
}
