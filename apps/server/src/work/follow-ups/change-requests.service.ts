import { reviewPrompt, reviewText } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { SessionReports } from '../../agents/mcp/session-reports';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { DiffsService } from '../../change/diffs/diffs.service';
import { ReviewSessionInput } from '../../change/review/approval.input';
import { ApprovalsService } from '../../change/review/approvals.service';
import type { SinceReviewModel } from '../../change/review/comment.model';
import { ReviewsService } from '../../change/review/reviews.service';
import { FollowUpsService } from './follow-ups.service';

/** Takes a request for changes, with its line comments, to whoever does the work. */
@Injectable()
export class ChangeRequestsService {
  constructor(
    private readonly diffs: DiffsService,
    private readonly reviews: ReviewsService,
    private readonly approvals: ApprovalsService,
    private readonly reports: SessionReports,
    private readonly followUps: FollowUpsService,
  ) {}

  request(input: ReviewSessionInput): Promise<SessionEntity> {
    return this.approvals.requestChanges(input, async (session) => {
      if ((await this.followUps.describe(session)).takesReviews)
        await this.followUps.send(session, await this.prompt(session));
    });
  }

  async prompt(session: SessionEntity): Promise<string> {
    const request = await this.reports.requestedChanges(session);
    return reviewPrompt(request?.reason ?? null, request?.comments ?? []);
  }

  /** For an orchestrator that words its own prompt. */
  async text(session: SessionEntity): Promise<string> {
    const request = await this.reports.requestedChanges(session);
    return reviewText(request?.reason ?? null, request?.comments ?? []);
  }

  async sinceReview(session: SessionEntity): Promise<SinceReviewModel | null> {
    const review = (await this.reviews.list(session)).at(-1);
    if (session.status !== 'OPEN' || !review || review.tree === session.tree) return null;
    const { checkpointId } = review;
    return { checkpointId, diff: await this.diffs.of(session, { from: checkpointId, withoutMerges: true }) };
  }
}
