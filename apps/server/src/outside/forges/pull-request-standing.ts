import { isDeepStrictEqual } from 'node:util';
import {
  type BranchPolicy,
  type ForgeCheck,
  type ForgeCheckState,
  type ForgePerson,
  listOf,
  type PullStanding,
  shownChecks,
  STATUS_NAME,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ForgesService } from '../../base/forges/forges.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { ReviewsService } from '../../change/review/reviews.service';
import { Redaction } from '../../platform/redaction';
import { type OpenVisit, PullRequestsService } from './pull-requests.service';

/** Reads a pull request's checks and reviews, and keeps our own status on its head true. */
@Injectable()
export class PullRequestStanding {
  constructor(
    private readonly redaction: Redaction,
    private readonly forges: ForgesService,
    private readonly reviews: ReviewsService,
    private readonly pullRequests: PullRequestsService,
  ) {}

  /** Gives the forge's own checks. `hasVouched`: our status was set just now, so the forge's hold may be out of date. */
  async sync(
    visit: OpenVisit,
    session: SessionEntity,
    policy: BranchPolicy,
  ): Promise<{ checks: ForgeCheck[]; hasVouched: boolean }> {
    const { base, pull, source } = visit;
    const checks = await base.pulls.checks(pull, source);
    const status = await this.statusOf(visit, session);
    const hasVouched =
      policy.canWrite && checks.find(({ name }) => name === STATUS_NAME)?.state !== status.state;
    if (hasVouched) await base.pulls.setStatus({ commit: pull.head, ...status }, source);

    const { approvedBy, changesRequestedBy, required } = await base.pulls.reviews(pull.number);
    await this.record(visit, {
      checks: shownChecks(checks, policy.requiredChecks),
      approvedBy: await this.writers(visit, approvedBy),
      changesRequestedBy: await this.writers(visit, changesRequestedBy),
      requiredApprovals: Math.max(required, policy.requiredApprovals),
    });
    return { checks: checks.filter(({ name }) => name !== STATUS_NAME), hasVouched };
  }

  private async statusOf(
    { row, pull }: OpenVisit,
    session: SessionEntity,
  ): Promise<{ state: ForgeCheckState; description: string }> {
    if (session.landedCommit === pull.head) return { state: 'PASSED', description: 'Checked and approved.' };
    const proposal = row.proposals.find(({ commit }) => commit === pull.head);
    if (!proposal)
      return { state: 'PENDING', description: 'It needs checks and an approval in Countersign.' };
    const review = await this.reviews.inForce(Object.assign({}, session, proposal.content));
    return review?.decision === 'APPROVED' && !row.isWithdrawn
      ? { state: 'PASSED', description: `Checked, and approved by ${review.reviewer}.`.slice(0, 140) }
      : { state: 'PENDING', description: 'It was taken back in Countersign.' };
  }

  private async writers({ base }: OpenVisit, people: readonly ForgePerson[]): Promise<string[]> {
    const names = [];
    for (const person of people) if (await this.forges.isWriter(base, person)) names.push(person.login);
    return names;
  }

  private async record({ row, pull }: OpenVisit, found: PullStanding): Promise<void> {
    const standing = this.redaction.json(found);
    if (isDeepStrictEqual(standing, row.standing)) return;
    const facts = [
      ...standing.checks.map(
        ({ name, state }) => `${name} ${state === 'PENDING' ? 'is pending' : state.toLowerCase()}`,
      ),
      ...standing.approvedBy.map((name) => `${name} approved`),
      ...standing.changesRequestedBy.map((name) => `${name} requested changes`),
    ];
    const summary = `On pull request #${pull.number}, ${listOf(facts) || 'no check or review stands'}.`;
    await this.pullRequests.change(row, { standing }, { type: 'pull_request.changed', summary });
  }
}
