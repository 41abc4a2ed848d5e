import {
  BLOCKER_KINDS,
  decisionInForce,
  decisionToCarry,
  isAnotherPerson,
  isSameContent,
  statusInWords,
  type BlockerCode,
  type Evidence,
  type ReviewDecision,
  type Waiver,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { recordsOf } from '../../base/sessions/session-records';
import { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { currentActor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import type { Locked } from '../../platform/journal/lock';
import { RequestersService } from './requesters.service';
import { ReviewEntity } from './review.entity';
import { ReviewModel } from './review.model';

const VERBS: Record<ReviewDecision, string> = {
  APPROVED: 'Approved the changes',
  CHANGES_REQUESTED: 'Requested changes',
  REJECTED: 'Rejected the changes',
};

type Decision = Pick<ReviewEntity, 'decision' | 'reason' | 'waivers'>;

export function waivedCodes(waivers: readonly Waiver[]): BlockerCode[] {
  return [...new Set(waivers.map((waiver) => waiver.code))];
}

/** Keeps what was decided about each session. Which decision counts is decided in core. */
@Injectable()
export class ReviewsService {
  constructor(
    private readonly database: Database,
    private readonly sessions: SessionsService,
    private readonly requesters: RequestersService,
  ) {}

  async list(session: SessionEntity): Promise<ReviewModel[]> {
    const reviews = await recordsOf(this.database, ReviewEntity, session.id);
    const inForce = decisionInForce(reviews, session);
    return reviews.map((review) =>
      Object.assign(review, {
        waived: waivedCodes(review.waivers),
        waivedLabels: waivedCodes(review.waivers).map((code) => BLOCKER_KINDS[code].label),
        carried: review.carriedFromId !== null,
        outdated: !isSameContent(review, session) || review.decision !== inForce?.decision,
      }),
    );
  }

  async inForce(session: SessionEntity): Promise<ReviewEntity | null> {
    return decisionInForce(await recordsOf(this.database, ReviewEntity, session.id), session);
  }

  /** For the gate. An approval that the rules do not accept counts as none, also one from before those rules. */
  async evidence(
    session: SessionEntity,
    needsAnother: boolean,
  ): Promise<Pick<Evidence, 'review' | 'requesters'>> {
    const review = await this.inForce(session);
    const requesters = needsAnother ? await this.requesters.barredFrom(session) : null;
    const isVoid =
      requesters && review?.decision === 'APPROVED' && !isAnotherPerson(review.reviewerId, requesters);
    return { review: isVoid ? null : review, requesters };
  }

  /** Only `ApprovalsService` decides. */
  async record(session: Locked<SessionEntity>, made: Decision): Promise<ReviewEntity> {
    const { decision, reason, waivers } = made;
    const { name: reviewer, personId: reviewerId = null } = currentActor();
    const review = await this.insert(session, { ...made, reviewer, reviewerId, carriedFromId: null });
    const waiving =
      waivers.length > 0 ? `, waiving ${waivedCodes(waivers).map(statusInWords).join(' and ')}` : '';
    await this.sessions.record(session.id, {
      type: 'review.recorded',
      summary: `${VERBS[decision]}${waiving}${reason === null ? '.' : `: ${reason}`}`,
      data: { ...made, reviewId: review.id, tree: review.tree, baseCommit: review.baseCommit },
    });
    return review;
  }

  /** After a merge without conflicts: the one case in which a decision covers a tree that its author has not seen. */
  async carryOver(merged: Locked<SessionEntity>, { baseCommit, tree }: SessionEntity): Promise<void> {
    const { targetBranch, commitMessage } = merged;
    const reviews = await recordsOf(this.database, ReviewEntity, merged.id);
    const earlier = decisionToCarry(reviews, { targetBranch, baseCommit, tree, commitMessage }, merged);
    if (!earlier) return;
    const { decision, reason, waivers, reviewer, reviewerId, id: carriedFromId } = earlier;
    const review = await this.insert(merged, {
      decision,
      reason,
      waivers,
      reviewer,
      reviewerId,
      carriedFromId,
    });
    await this.sessions.record(merged.id, {
      type: 'review.carried',
      summary: `The review by ${reviewer} carries over, as the merge had no conflict.`,
      data: { reviewId: review.id, carriedFromId, tree: review.tree, baseCommit: review.baseCommit },
    });
  }

  private insert(
    { id: sessionId, checkpointId, targetBranch, baseCommit, tree, commitMessage }: Locked<SessionEntity>,
    values: Decision & Pick<ReviewEntity, 'reviewer' | 'reviewerId' | 'carriedFromId'>,
  ): Promise<ReviewEntity> {
    const content = { checkpointId, targetBranch, baseCommit, tree, commitMessage };
    return insertRecord(this.database.repository(ReviewEntity), { ...values, ...content, sessionId });
  }
}
