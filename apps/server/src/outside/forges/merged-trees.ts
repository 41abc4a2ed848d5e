import { isSameContent, listOf } from '@countersign/core';
import { Ancestry } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ForgesService } from '../../base/forges/forges.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { MergesService } from '../../change/checkpoints/merges.service';
import type { HeldWorkspace } from '../../change/checkpoints/workspaces.service';
import { GateService } from '../../change/gate/gate.service';
import type { Proposal } from '../../change/landing/pull-request.entity';
import { ReviewsService } from '../../change/review/reviews.service';
import { ChecksService } from '../../change/validations/checks.service';
import { moveFor } from './proposer';
import type { OpenVisit } from './pull-requests.service';

/** What a forge has made of a pull request: `before` is where the target was. */
export interface Merge {
  commit: string;
  tree: string;
  before: string;
  rebased: string[];
}

export type Judgement = 'CHECKED' | 'CHECKING' | { unchecked: string };

/** Judges a tree that the forge made, by a merge or in its queue. Asking again goes on where it was. */
@Injectable()
export class MergedTrees {
  constructor(
    private readonly sessions: SessionsService,
    private readonly forges: ForgesService,
    private readonly checkpoints: CheckpointsService,
    private readonly merges: MergesService,
    private readonly checks: ChecksService,
    private readonly gate: GateService,
    private readonly reviews: ReviewsService,
  ) {}

  async read(
    { row, project, base, pull }: OpenVisit,
    held: Pick<HeldWorkspace, 'session' | 'store'>,
    commit: string,
  ): Promise<Merge> {
    const { session, store } = held;
    if (commit === pull.mergedCommit) await this.forges.fetch(project, base, commit, session.baseCommit);
    else await this.forges.fetchFor(session, project, base, commit);
    // The head may be someone else's, and its branch deleted. A forge keeps it for the pull request.
    if (pull.head !== row.headCommit && pull.head !== commit)
      await this.forges.fetchFor(session, project, base, pull.head);
    const ancestry = new Ancestry(store);
    const proposal = row.proposals.findLast((one) => one.commit === pull.head) ?? row.proposals.at(-1);
    const from = proposal?.content.baseCommit ?? session.baseCommit;
    return {
      commit,
      tree: await store.treeOf(commit),
      ...(await ancestry.beforeMerge(commit, from, pull.head)),
    };
  }

  /** Unless it is unchecked, the session then has the merge's tree. */
  async judge({ row, pull }: OpenVisit, held: HeldWorkspace, { tree, before }: Merge): Promise<Judgement> {
    await this.checkpoints.capture(held);
    const same = row.proposals.findLast(({ content }) => content.tree === tree);
    if (same) {
      await this.restore(held, same);
      const isApproved = (await this.reviews.inForce(held.session))?.decision === 'APPROVED';
      return isApproved ? 'CHECKED' : { unchecked: 'Its approval had been taken back.' };
    }

    const proposal = row.proposals.findLast(({ commit }) => commit === pull.head);
    if (proposal && held.session.tree !== tree) {
      await this.restore(held, proposal);
      await this.merges.merge(held, before);
    }
    if (held.session.tree !== tree || held.session.conflicts.length > 0) {
      const paths = (await held.store.changedFiles(held.session.tree, tree)).map(({ path }) => path);
      const cause = proposal
        ? 'It is not the clean merge of what was checked'
        : 'Its head was never checked and approved';
      return { unchecked: `${cause}${paths.length > 0 ? `, and differs in ${listOf(paths)}` : ''}.` };
    }
    return this.check(held);
  }

  private async check(held: HeldWorkspace): Promise<Judgement> {
    const standing = await this.gate.evaluate(held.session);
    switch (moveFor(standing)) {
      case 'LAND':
        return 'CHECKED';
      case 'RUN_CHECKS':
        await this.checks.queueRequired(held.session);
        return 'CHECKING';
      case 'WAIT':
        return 'CHECKING';
      case 'STOP':
        return { unchecked: standing.gate.blockers[0]?.message ?? '' };
    }
  }

  private async restore(held: HeldWorkspace, { commit, content }: Proposal): Promise<void> {
    if (isSameContent(content, held.session)) return;
    const { tree, baseCommit, commitMessage } = content;
    await this.checkpoints.moveTo(held, tree, {
      kind: 'RESTORE',
      description: `Went back to ${commit.slice(0, 8)}, which the forge merged`,
      base: { baseCommit, baseTree: await held.store.treeOf(baseCommit) },
      conflicts: [],
      alongside: (_, session) => this.sessions.update(session, { commitMessage }),
    });
  }
}
