import {
  type BranchPolicy,
  chooseMergeStyle,
  firstLineOf,
  listOf,
  mergeWaits,
  shortId,
} from '@countersign/core';
import { Ancestry } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { GateService } from '../../change/gate/gate.service';
import type { LandingEntity } from '../../change/landing/landing.entity';
import { LandingsService } from '../../change/landing/landings.service';
import type { Proposal } from '../../change/landing/pull-request.entity';
import { ForgeFeedback } from './forge-feedback';
import { MergedTrees } from './merged-trees';
import { moveFor } from './proposer';
import { PullRequestStanding } from './pull-request-standing';
import { type OpenVisit, PullRequestsService } from './pull-requests.service';

interface Ready {
  landing: LandingEntity;
  session: SessionEntity;
  proposal: Proposal;
  policy: BranchPolicy;
}

/** Waits with a pull request whose head is checked and approved, and merges it once the forge's conditions hold too. */
@Injectable()
export class Merger {
  constructor(
    private readonly stores: StoresService,
    private readonly workspaces: WorkspacesService,
    private readonly gate: GateService,
    private readonly landings: LandingsService,
    private readonly standing: PullRequestStanding,
    private readonly feedback: ForgeFeedback,
    private readonly trees: MergedTrees,
    private readonly pullRequests: PullRequestsService,
  ) {}

  /** Says whether to look again at once. */
  async step(visit: OpenVisit, ready: Ready): Promise<boolean> {
    const { row, base, pull, project } = visit;
    const { landing, session, proposal, policy } = ready;
    const { checks, hasVouched } = await this.standing.sync(visit, session, policy);
    const remarks = await base.pulls.remarks(pull.number);
    await this.feedback.reply(visit, remarks);
    if (await this.feedback.passOn(visit, checks, remarks)) return false;

    const ancestry = new Ancestry(await this.stores.of(project));
    const keepsCommits = session.mergeHead !== null;
    const isLinear =
      (!keepsCommits && row.keptCommit === null) || (await ancestry.isLinear(session.baseCommit, pull.head));
    const style = chooseMergeStyle(policy, { keepsCommits, isLinear });
    const waits = mergeWaits({
      ...row.standing,
      // A queue decides for itself whom it takes.
      hold: policy.hasQueue ? null : (hasVouched ? await base.pulls.get(pull.number) : pull).hold,
      isFresh: Date.now() - row.pushedAt.getTime() < base.server.settings.poll,
      canWrite: policy.canWrite,
      style,
    });
    if (style === null || waits.length > 0) return this.wait(visit, landing, listOf(waits));

    const isOpen = await this.landings.withLock(
      landing,
      async (present) => moveFor(await this.gate.evaluate(present)) === 'LAND',
    );
    if (!isOpen) {
      await this.pullRequests.update(row, { publishedFor: null });
      return true;
    }
    const title = firstLineOf(proposal.message);
    const order = { head: proposal.commit, style, title, body: proposal.message.slice(title.length).trim() };
    const result = await base.pulls.merge(pull.number, order, policy);
    if (typeof result === 'object')
      return this.wait(
        visit,
        landing,
        `the forge, which refuses to merge it: ${result.refused.replace(/\.$/, '')}`,
      );
    if (result === 'merged') return true;
    const summary = `Pull request #${pull.number} joined the merge queue.`;
    await this.pullRequests.change(row, { isQueued: true }, { type: 'pull_request.queued', summary });
    return this.wait(visit, landing, 'its turn in the merge queue');
  }

  /** The queue merges the target itself, and GitHub's asks for our status on what it made. */
  async followQueue(visit: OpenVisit, landing: LandingEntity): Promise<boolean> {
    const { row, base, pull, source } = visit;
    const place = await base.pulls.queuePlace(pull.number);
    if (!place) {
      // It also leaves the queue by being merged.
      if ((await base.pulls.get(pull.number)).state !== 'OPEN') return true;
      const message = `Pull request #${pull.number} was taken out of the merge queue.`;
      const nextAction = `See why at ${pull.url}, then join again with \`countersign land ${shortId(row.sessionId)}\`.`;
      await this.landings.withLock(landing, async () => {
        await this.pullRequests.update(row, { isQueued: false });
        await this.landings.stop(landing, message, { code: 'FORGE_REFUSED', message, nextAction });
      });
      return false;
    }
    const { commit } = place;
    if (commit !== null && row.publishedFor !== `queue ${commit}`) {
      const judgement = await this.workspaces.hold(row.sessionId, async (held) =>
        held.session.status === 'LANDING'
          ? this.trees.judge(visit, held, await this.trees.read(visit, held, commit))
          : 'CHECKING',
      );
      if (judgement === 'CHECKING')
        return this.wait(visit, landing, 'the checks on what the merge queue made');
      const status =
        judgement === 'CHECKED'
          ? ({ state: 'PASSED', description: 'Checked and approved.' } as const)
          : ({ state: 'FAILED', description: 'It did not pass in Countersign.' } as const);
      await base.pulls.setStatus({ commit, ...status }, source);
      await this.pullRequests.update(row, { publishedFor: `queue ${commit}` });
    }
    return this.wait(visit, landing, 'its turn in the merge queue');
  }

  private async wait({ pull }: OpenVisit, landing: LandingEntity, what: string): Promise<false> {
    await this.landings.noteWait(landing, `Pull request #${pull.number} waits for ${what}.`);
    return false;
  }
}
