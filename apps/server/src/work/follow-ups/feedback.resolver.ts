import { Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { TurnModel } from '../../agents/conversations/conversation.model';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionModel } from '../../base/sessions/session.model';
import { ReviewSessionInput } from '../../change/review/approval.input';
import { CommentModel, SinceReviewModel } from '../../change/review/comment.model';
import { CommentsService } from '../../change/review/comments.service';
import { Input } from '../../platform/graphql/schema-kit';
import { ChangeRequestsService } from './change-requests.service';
import { FollowUpInput, FollowUpModel, HandOverInput } from './follow-up.model';
import { FollowUpsService } from './follow-ups.service';
import { HandOversService } from './hand-overs.service';

@Resolver(() => SessionModel)
export class FeedbackResolver {
  constructor(
    private readonly followUps: FollowUpsService,
    private readonly handOvers: HandOversService,
    private readonly changeRequests: ChangeRequestsService,
    private readonly lineComments: CommentsService,
  ) {}

  @Mutation(() => TurnModel, {
    description: "Starts the developer's next turn, after which the checks run, or steers the one under way.",
  })
  followUp(@Input() input: FollowUpInput): Promise<TurnModel> {
    return this.followUps.followUp(input);
  }

  @Mutation(() => TurnModel, { description: 'Follows up with a prompt that describes one of its blockers.' })
  handOver(@Input() input: HandOverInput): Promise<TurnModel> {
    return this.handOvers.handOver(input);
  }

  @Mutation(() => TurnModel, {
    description: 'Follows up with a request for tests of the lines that none notices.',
  })
  askForMissingTests(@Input() input: SessionInput): Promise<TurnModel> {
    return this.handOvers.askForMissingTests(input.sessionId);
  }

  @Mutation(() => SessionModel, { description: 'Sends one tree back for more work.' })
  requestChanges(@Input() input: ReviewSessionInput): Promise<SessionModel> {
    return this.changeRequests.request(input);
  }

  @ResolveField('followUp', () => FollowUpModel, { description: 'Whether its agent can take a message.' })
  followUpState(@Parent() session: SessionEntity): Promise<FollowUpModel> {
    return this.followUps.describe(session);
  }

  @ResolveField(() => [CommentModel], { description: 'Its line comments, oldest first.' })
  comments(@Parent() { id }: SessionEntity): Promise<CommentModel[]> {
    return this.lineComments.list(id);
  }

  @ResolveField(() => SinceReviewModel, {
    nullable: true,
    description: 'Null unless it is open and has changed since a review.',
  })
  sinceReview(@Parent() session: SessionEntity): Promise<SinceReviewModel | null> {
    return this.changeRequests.sinceReview(session);
  }
}
