import { CountersignError, isSameContent, landingMove, withSessionTrailer } from '@countersign/core';
import { History } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ForgesService } from '../../base/forges/forges.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { MergesService } from '../../change/checkpoints/merges.service';
import { type HeldWorkspace, WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { GateService, type Standing } from '../../change/gate/gate.service';
import type { LandingEntity } from '../../change/landing/landing.entity';
import { LandingsService } from '../../change/landing/landings.service';
import type { Proposal } from '../../change/landing/pull-request.entity';
import { ChecksService } from '../../change/validations/checks.service';
import { ReceiptsService } from '../../record/receipts/receipts.service';
import { ForeignCommits } from './foreign-commits';
import { PullRequestTexts } from './pull-request-texts';
import { PullRequestsService, type Visit } from './pull-requests.service';
import { SessionBranches } from './session-branches';

/** Only what is about the work counts: neither the wait that this landing has noted, nor what last held it up. */
export function moveFor({ evidence }: Standing): ReturnType<typeof landingMove> {
  return landingMove({ ...evidence, forgeWait: null, obstacle: null });
}

/** Brings a pull request's head to a commit that is on the target's head, and on which the gate is open. */
@Injectable()
export class Proposer {
  constructor(
    private readonly forges: ForgesService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly merges: MergesService,
    private readonly checks: ChecksService,
    private readonly gate: GateService,
    private readonly landings: LandingsService,
    private readonly receipts: ReceiptsService,
    private readonly foreign: ForeignCommits,
    private readonly branches: SessionBranches,
    private readonly texts: PullRequestTexts,
    private readonly pullRequests: PullRequestsService,
  ) {}

  /** What the pull request holds, if nothing is left to do here. The usual poll so costs no git. */
  current(
    { row, pull }: Visit,
    landing: LandingEntity,
    session: SessionEntity,
    targetHead: string,
  ): Proposal | null {
    const proposal = row.proposals.at(-1);
    if (!proposal || pull?.state !== 'OPEN' || pull.head !== proposal.commit) return null;
    const isPublished = row.publishedFor === `${landing.id} ${proposal.commit}`;
    return isPublished && isSameContent(proposal.content, session) && session.baseCommit === targetHead
      ? proposal
      : null;
  }

  /** Says whether to look again at once. */
  step(visit: Visit, landing: LandingEntity, targetHead: string): Promise<boolean> {
    return this.workspaces.hold(landing.sessionId, async (held) => {
      // It may have been cancelled while this waited for the workspace.
      if (held.session.status !== 'LANDING') return false;
      await this.checkpoints.capture(held);
      const tip = await this.foreign.takeIn(visit, held, targetHead);
      if (held.session.conflicts.length === 0) await this.merges.merge(held, targetHead);

      const standing = await this.gate.evaluate(held.session);
      switch (moveFor(standing)) {
        case 'WAIT':
          await this.landings.noteWait(
            landing,
            `${visit.target} has moved, so the change is being checked again.`,
          );
          return false;
        case 'RUN_CHECKS':
          await this.checks.queueRequired(held.session);
          return true;
        case 'STOP':
          await this.stop(landing, held.session, standing);
          return true;
        case 'LAND':
          return this.publish(visit, landing, held, { message: standing.commitMessage, tip });
      }
    });
  }

  private async stop(landing: LandingEntity, session: SessionEntity, { gate }: Standing): Promise<void> {
    // Someone's commit needs checks before a person is asked about it.
    if (gate.nextStep === 'RUN_CHECKS' && gate.blockers.some(({ code }) => code === 'NOT_APPROVED'))
      await this.checks.queueRequired(session);
    const cause = gate.blockers.find(({ code }) => code !== 'CHECKS_PENDING') ?? gate.blockers[0];
    await this.landings.stop(landing, `The landing stopped. ${cause?.message ?? ''}`);
  }

  private async publish(
    visit: Visit,
    landing: LandingEntity,
    held: HeldWorkspace,
    { message, tip }: { message: string; tip: string | null },
  ): Promise<boolean> {
    const { row, fork } = visit;
    const proposal = await this.proposalFor(
      visit,
      landing,
      held,
      withSessionTrailer(message, held.session.id),
    );
    if (!proposal) return true;
    const { commit } = proposal;
    if (visit.pull?.state === 'CLOSED') return this.reopen(visit, held, visit.pull.number, tip);
    if (tip !== commit) {
      // First, so that a job of the forge's CI finds the receipt of the head that starts it.
      await this.receipts.share(held.session, await this.forges.transport(fork.remote), {
        commit,
        proposed: true,
      });
      if (!(await this.push(visit, held, commit, tip))) return true;
    }
    const publishedFor = `${landing.id} ${commit}`;
    // A forge takes a moment to see a push.
    if (row.publishedFor === publishedFor && visit.pull) return false;
    await this.texts.publish(visit, held.session);
    await this.pullRequests.update(row, { publishedFor });
    return true;
  }

  private async proposalFor(
    { row }: Visit,
    landing: LandingEntity,
    held: HeldWorkspace,
    message: string,
  ): Promise<Proposal | null> {
    const { session, store } = held;
    const last = row.proposals.at(-1);
    const isUsable =
      last?.message === message &&
      isSameContent(last.content, session) &&
      (row.keptCommit === null || (await History.ofStore(store).contains(last.commit, row.keptCommit)));
    if (isUsable) return last;

    const { targetBranch, baseCommit, tree, commitMessage } = session;
    const commit = await this.branches.commit(held, message, row.keptCommit);
    const proposal = { commit, message, content: { targetBranch, baseCommit, tree, commitMessage } };
    return this.landings.withLock(landing, async (present) => {
      // Signing can take long, so the last word is spoken under the lock, on the very content of the commit.
      if (!isSameContent(present, session) || moveFor(await this.gate.evaluate(present)) !== 'LAND')
        return null;
      await this.pullRequests.update(row, { proposals: [...row.proposals, proposal] });
      return proposal;
    });
  }

  private async push(
    { row, fork }: Visit,
    held: HeldWorkspace,
    commit: string,
    tip: string | null,
  ): Promise<boolean> {
    try {
      if (
        !(await this.branches.push(held, { remote: fork.remote, branch: row.branch, commit, replacing: tip }))
      )
        return false;
    } catch (error) {
      const isRefused = error instanceof CountersignError && error.code === 'FORBIDDEN';
      if (!isRefused || tip === null || (await History.ofStore(held.store).contains(commit, tip)))
        throw error;
      // The forge may let no commit be replaced, so the next one builds on this.
      await this.pullRequests.update(row, { keptCommit: tip });
      return false;
    }
    await this.pullRequests.change(
      row,
      { headCommit: commit, pushedAt: new Date() },
      {
        type: 'pull_request.pushed',
        summary: `Pushed ${commit.slice(0, 8)} to ${row.branch}.`,
        data: { commit },
      },
    );
    return true;
  }

  /** GitHub reopens a pull request only while its branch is where it was. */
  private async reopen(
    { row, base, fork }: Visit,
    held: HeldWorkspace,
    number: number,
    tip: string | null,
  ): Promise<true> {
    if (tip === null && row.headCommit !== null)
      await this.branches.push(held, {
        remote: fork.remote,
        branch: row.branch,
        commit: row.headCommit,
        replacing: null,
      });
    await base.pulls.setOpen(number, true);
    return true;
  }
}
