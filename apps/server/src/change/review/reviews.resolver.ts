import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { ReviewModel } from './review.model';
import { ReviewsService } from './reviews.service';

@Resolver(() => SessionModel)
export class ReviewsResolver {
  constructor(private readonly service: ReviewsService) {}

  @ResolveField(() => [ReviewModel], { description: 'What people decided about it, oldest first.' })
  reviews(@Parent() session: SessionEntity): Promise<ReviewModel[]> {
    return this.service.list(session);
  }
}
