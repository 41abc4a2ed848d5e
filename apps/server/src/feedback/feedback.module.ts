import { Module } from '@nestjs/common';
import { CheckpointsModule } from '../checkpoints/checkpoints.module';
import { ConversationsModule } from '../conversations/conversations.module';
import { DiffsModule } from '../diffs/diffs.module';
import { GateModule } from '../gate/gate.module';
import { McpModule } from '../mcp/mcp.module';
import { ReviewsModule } from '../reviews/reviews.module';
import { RunsModule } from '../runs/runs.module';
import { SessionsModule } from '../sessions/sessions.module';
import { ValidationsModule } from '../validations/validations.module';
import { ChangeRequestsService } from './change-requests.service';
import { CommentPlaces } from './comment-places';
import { CommentsResolver, DiffCommentsResolver } from './comments.resolver';
import { CommentsService } from './comments.service';
import { FeedbackResolver } from './feedback.resolver';
import { FollowUpEndJob } from './follow-up-end.job';
import { FollowUpsService } from './follow-ups.service';
import { HandOversService } from './hand-overs.service';

@Module({
  imports: [
    CheckpointsModule,
    ConversationsModule,
    DiffsModule,
    GateModule,
    McpModule,
    ReviewsModule,
    RunsModule,
    SessionsModule,
    ValidationsModule,
  ],
  providers: [
    ChangeRequestsService,
    CommentPlaces,
    CommentsResolver,
    CommentsService,
    DiffCommentsResolver,
    FeedbackResolver,
    FollowUpEndJob,
    FollowUpsService,
    HandOversService,
  ],
  exports: [ChangeRequestsService, HandOversService],
})
export class FeedbackModule {}
