import { type ReviewComment, reviewPrompt, reviewText } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { SessionReports } from '../../agents/mcp/session-reports';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { DiffsService } from '../../change/diffs/diffs.service';
import { ReviewSessionInput } from '../../change/review/approval.input';
import { ApprovalsService } from '../../change/review/approvals.service';
import { CommentPlaces } from '../../change/review/comment-places';
import type { SinceReviewModel } from '../../change/review/comment.model';
import { CommentsService } from '../../change/review/comments.service';
import { ReviewsService } from '../../change/review/reviews.service';
import { FollowUpsService } from './follow-ups.service';

interface ChangeRequest {
  reason: string | null;
  comments: ReviewComment[];
}

/** Takes a request for changes, with its line comments, to whoever does the work. */
@Injectable()
export class ChangeRequestsService implements OnModuleInit {
  constructor(
    private readonly diffs: DiffsService,
    private readonly reviews: ReviewsService,
    private readonly approvals: ApprovalsService,
    private readonly reports: SessionReports,
    private readonly comments: CommentsService,
    private readonly places: CommentPlaces,
    private readonly followUps: FollowUpsService,
  ) {}

  onModuleInit(): void {
    this.reports.addToOverview(async (session) => ({ requestedChanges: await this.latest(session) }));
  }

  request(input: ReviewSessionInput): Promise<SessionEntity> {
    return this.approvals.requestChanges(input, async (session) => {
      if ((await this.followUps.describe(session)).takesReviews)
        await this.followUps.send(session, await this.prompt(session));
    });
  }

  async prompt(session: SessionEntity): Promise<string> {
    const request = await this.latest(session);
    return reviewPrompt(request?.reason ?? null, request?.comments ?? []);
  }

  /** For an orchestrator that words its own prompt. */
  async text(session: SessionEntity): Promise<string> {
    const request = await this.latest(session);
    return reviewText(request?.reason ?? null, request?.comments ?? []);
  }

  async sinceReview(session: SessionEntity): Promise<SinceReviewModel | null> {
    const review = (await this.reviews.list(session)).at(-1);
    if (session.status !== 'OPEN' || !review || review.tree === session.tree) return null;
    const { checkpointId } = review;
    return { checkpointId, diff: await this.diffs.of(session, { from: checkpointId, withoutMerges: true }) };
  }

  /** Null unless the last decision asked for changes. */
  private async latest(session: SessionEntity): Promise<ChangeRequest | null> {
    const review = (await this.reviews.list(session)).findLast(({ carried }) => !carried);
    if (review?.decision !== 'CHANGES_REQUESTED') return null;
    const comments = (await this.comments.list(session.id)).filter(({ reviewId }) => reviewId === review.id);
    return {
      reason: review.reason,
      comments: await Promise.all(comments.map((comment) => this.places.atLatest(comment))),
    };
  }
}
