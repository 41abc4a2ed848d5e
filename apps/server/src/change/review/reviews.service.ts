import {
  CountersignError,
  isAnotherPerson,
  statusInWords,
  whoMustApprove,
  type Evidence,
  type ProjectConfig,
  type ReviewDecision,
  type Waiver,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService } from '../../base/projects/rules.service';
import { recordsOf } from '../../base/sessions/session-records';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { currentActor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { Journal } from '../../platform/journal/journal';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { RequestersService } from './requesters.service';
import { ReviewEntity } from './review.entity';
import type { ReviewModel } from './review.model';

const VERBS: Record<ReviewDecision, string> = {
  APPROVED: 'Approved the changes',
  CHANGES_REQUESTED: 'Requested changes',
  REJECTED: 'Rejected the changes',
};

export function waivedCodes(waivers: readonly Waiver[]): string[] {
  return [...new Set(waivers.map((waiver) => waiver.code))];
}

@Injectable()
export class ReviewsService implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
    private readonly checkpoints: CheckpointsService,
    private readonly requesters: RequestersService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(['checkpoint.created'], async ({ id }, { data }) => {
      if (data?.['kind'] === 'MERGE') await this.carryOverMerge(await this.sessions.get(id));
    });
  }

  async list(session: SessionEntity): Promise<ReviewModel[]> {
    const reviews = await recordsOf(this.database, ReviewEntity, session.id);
    return reviews.map((review) =>
      Object.assign(review, {
        waived: waivedCodes(review.waivers),
        carried: review.carriedFromId !== null,
        outdated: review.tree !== session.tree || review.baseCommit !== session.baseCommit,
      }),
    );
  }

  /** The latest decision on exactly this content. */
  async covering(
    sessionId: string,
    { baseCommit, tree }: { baseCommit: string; tree: string },
  ): Promise<ReviewEntity | null> {
    const reviews = await recordsOf(this.database, ReviewEntity, sessionId);
    return reviews.findLast((review) => review.baseCommit === baseCommit && review.tree === tree) ?? null;
  }

  /** For the gate. An approval that the rules do not accept counts as none, also one from before those rules. */
  async evidence(
    session: SessionEntity,
    rules: ProjectConfig,
  ): Promise<Pick<Evidence, 'review' | 'requesters'>> {
    const review = await this.covering(session.id, session);
    const requesters = await this.requesters.barredFrom(session, rules);
    const isVoid =
      requesters && review?.decision === 'APPROVED' && !isAnotherPerson(review.reviewerId, requesters);
    return { review: isVoid ? null : review, requesters };
  }

  /** Every decision comes this way, wherever it was made. Call it under the session's lock. */
  async record(
    session: SessionEntity,
    decision: ReviewDecision,
    reason: string | null,
    waivers: Waiver[] = [],
  ): Promise<void> {
    const { name: reviewer, personId: reviewerId = null } = currentActor();
    if (decision === 'APPROVED') await this.requireMayApprove(session, reviewerId);
    const review = await this.insert(session, {
      decision,
      reason,
      waivers,
      reviewer,
      reviewerId,
      carriedFromId: null,
    });
    const waiving =
      waivers.length > 0 ? `, waiving ${waivedCodes(waivers).map(statusInWords).join(' and ')}` : '';
    await this.sessions.record(session.id, {
      type: 'review.recorded',
      summary: `${VERBS[decision]}${waiving}${reason === null ? '.' : `: ${reason}`}`,
      data: {
        reviewId: review.id,
        decision,
        waivers,
        reason,
        tree: review.tree,
        baseCommit: review.baseCommit,
      },
    });
  }

  private async requireMayApprove(session: SessionEntity, personId: string | null): Promise<void> {
    const { config } = await this.rules.inForce(await this.projects.get(session.projectId));
    const requesters = await this.requesters.barredFrom(session, config);
    if (!requesters || isAnotherPerson(personId, requesters)) return;
    const nextStep =
      personId === null
        ? 'Sign in with yours; in Telegram, pair again with a code that you made while signed in.'
        : 'Ask another approver to review it.';
    throw new CountersignError('FORBIDDEN', `${whoMustApprove(requesters)} ${nextStep}`);
  }

  /** The one case in which a decision covers a tree that its author has not seen. */
  private async carryOverMerge(session: SessionEntity): Promise<void> {
    const before = (await this.checkpoints.list(session.id)).at(-2);
    const earlier = before && session.conflicts.length === 0 && (await this.covering(session.id, before));
    if (!earlier) return;
    // A restore and a second merge must not overrule what a person has since said of this very content.
    const present = await this.covering(session.id, session);
    if (present && present.position > earlier.position) return;
    const { decision, reason, waivers, reviewer, reviewerId, id: carriedFromId } = earlier;
    const review = await this.insert(session, {
      decision,
      reason,
      waivers,
      reviewer,
      reviewerId,
      carriedFromId,
    });
    await this.sessions.record(session.id, {
      type: 'review.carried',
      summary: `The review by ${reviewer} carries over, as the merge had no conflict.`,
      data: { reviewId: review.id, carriedFromId, tree: review.tree, baseCommit: review.baseCommit },
    });
  }

  private insert(
    { id: sessionId, checkpointId, baseCommit, tree }: SessionEntity,
    values: Pick<
      ReviewEntity,
      'decision' | 'reason' | 'waivers' | 'reviewer' | 'reviewerId' | 'carriedFromId'
    >,
  ): Promise<ReviewEntity> {
    return insertRecord(this.database.repository(ReviewEntity), {
      ...values,
      sessionId,
      checkpointId,
      baseCommit,
      tree,
    });
  }
}
