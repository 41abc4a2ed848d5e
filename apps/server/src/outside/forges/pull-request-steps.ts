import { type BranchPolicy, CountersignError, hasEnded, shortId } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ForgeTargets } from '../../base/forges/forge-targets';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { WorkspacesService } from '../../change/checkpoints/workspaces.service';
import type { LandingEntity } from '../../change/landing/landing.entity';
import { LandingsService } from '../../change/landing/landings.service';
import type { PullRequestEntity } from '../../change/landing/pull-request.entity';
import { ChecksService } from '../../change/validations/checks.service';
import { Pause } from '../../platform/jobs/pause';
import { ForeignCommits } from './foreign-commits';
import { ForgeFeedback } from './forge-feedback';
import { MergeRecords } from './merge-records';
import { Merger } from './merger';
import { Proposer } from './proposer';
import { PullRequestStanding } from './pull-request-standing';
import { isOpened, type OpenVisit, PullRequestsService, type Visit } from './pull-requests.service';

/** Chooses a pull request's next step from what the forge says now, so that any step can be cut short and taken again. */
@Injectable()
export class PullRequestSteps {
  constructor(
    private readonly pause: Pause,
    private readonly sessions: SessionsService,
    private readonly forgeTargets: ForgeTargets,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly checks: ChecksService,
    private readonly landings: LandingsService,
    private readonly pullRequests: PullRequestsService,
    private readonly proposer: Proposer,
    private readonly foreign: ForeignCommits,
    private readonly standing: PullRequestStanding,
    private readonly feedback: ForgeFeedback,
    private readonly merger: Merger,
    private readonly records: MergeRecords,
  ) {}

  /** Says whether to look again at once. */
  async step(
    row: PullRequestEntity,
    session: SessionEntity,
    landing: LandingEntity | null,
  ): Promise<boolean> {
    const visit = await this.pullRequests.visit(row, session);
    if (!isOpened(visit)) {
      if (!landing) await this.pullRequests.update(row, { isSettled: hasEnded(session.status) });
      return landing !== null && this.land(visit, session, landing);
    }
    const { state } = visit.pull;
    if (state === 'MERGED') await this.records.settle(visit, session);
    else if (state !== row.state) return this.noteState(visit, landing);
    else if (landing) return this.land(visit, session, landing);
    else if (hasEnded(session.status)) return this.retire(visit, session);
    else if (state === 'OPEN' && session.status === 'OPEN') await this.rest(visit, session);
    return false;
  }

  private async land(visit: Visit, session: SessionEntity, landing: LandingEntity): Promise<boolean> {
    if (await this.pause.isOn()) return false;
    const { row, pull, target } = visit;
    if (pull && pull.base !== target)
      throw new CountersignError(
        'CONFLICT',
        `Pull request #${pull.number} now aims at ${pull.base}. Change it back to ${target} on the forge.`,
      );
    if (row.isQueued && isOpened(visit)) return this.merger.followQueue(visit, landing);
    const policy = await this.policyOf(visit, session);
    const proposal = this.proposer.current(visit, landing, session, policy.head);
    return proposal && isOpened(visit)
      ? this.merger.step(visit, { landing, session, proposal, policy })
      : this.proposer.step(visit, landing, policy.head);
  }

  /** While the session is back with its agent or with people, the pull request may still get commits and remarks. */
  private async rest(visit: OpenVisit, session: SessionEntity): Promise<void> {
    const { row, base, pull } = visit;
    if (row.isQueued) {
      await base.pulls.leaveQueue(pull.number);
      await this.pullRequests.update(row, { isQueued: false });
    }
    const policy = await this.policyOf(visit, session);
    const { checks } = await this.standing.sync(visit, session, policy);
    if (session.driver !== null) return;
    if (pull.head !== row.headCommit) {
      await this.workspaces.hold(session.id, async (held) => {
        if (held.session.status !== 'OPEN' || held.session.driver !== null) return;
        const { tree } = await this.checkpoints.capture(held);
        await this.foreign.takeIn(visit, held, policy.head);
        if (held.session.tree !== tree && held.session.conflicts.length === 0)
          await this.checks.queueRequired(held.session);
      });
    } else if (row.proposals.length > 0 && !row.isWithdrawn) {
      await this.feedback.passOn(visit, checks, await base.pulls.remarks(pull.number));
    }
  }

  /** Work that was given up leaves no pull request open that says it is approved. */
  private async retire({ row, base, pull, source }: OpenVisit, { status }: SessionEntity): Promise<boolean> {
    if (pull.state === 'CLOSED') await this.pullRequests.update(row, { isSettled: true });
    if (pull.state === 'CLOSED' || (status !== 'CANCELLED' && status !== 'FAILED')) return false;
    if ((await base.pulls.policy(pull.base)).canWrite)
      await base.pulls.setStatus(
        { commit: pull.head, state: 'FAILED', description: 'It was given up in Countersign.' },
        source,
      );
    await base.pulls.setOpen(pull.number, false);
    return true;
  }

  private noteState({ row, pull }: OpenVisit, landing: LandingEntity | null): Promise<true> {
    const { number, state } = pull;
    const summary = `Pull request #${number} was ${state === 'OPEN' ? 'reopened' : 'closed without a merge'}.`;
    return this.sessions.withLock(row.sessionId, async ({ id }) => {
      const type = state === 'OPEN' ? 'pull_request.opened' : 'pull_request.closed';
      await this.pullRequests.change(row, { state, isQueued: false }, { type, summary });
      if (landing && state === 'CLOSED')
        await this.landings.stop(landing, 'The landing stopped.', {
          code: 'FORGE_REFUSED',
          message: `${summary} Someone closed it on the forge, or deleted its branch.`,
          nextAction: `Reopen it with \`countersign land ${shortId(id)} --pr\`, or end the session.`,
        });
      return true as const;
    });
  }

  private async policyOf({ project, base, target }: Visit, session: SessionEntity): Promise<BranchPolicy> {
    const policy = await base.pulls.policy(target);
    if (policy.head !== session.baseCommit) await this.forgeTargets.see(project, base, target, policy.head);
    return policy;
  }
}
