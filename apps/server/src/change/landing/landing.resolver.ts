import { Args, Int, Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { LandingRequests } from './landing-requests';
import { LandingsService } from './landings.service';

@Resolver(() => SessionModel)
export class LandingResolver {
  constructor(
    private readonly landings: LandingsService,
    private readonly requests: LandingRequests,
  ) {}

  @Mutation(() => SessionModel, {
    description:
      'Queues the landing, or fails with GATE_CLOSED. The session goes on to LANDED, or back to OPEN with blockers. For a pull request, it returns once that is under way.',
  })
  landSession(
    @Input() input: SessionInput,
    @Args('pullRequest', {
      type: () => Boolean,
      nullable: true,
      description: 'Through a pull request, whatever the rules say.',
    })
    pullRequest?: boolean | null,
  ): Promise<SessionModel> {
    return this.requests.land(input.sessionId, pullRequest === true);
  }

  @Mutation(() => SessionModel, {
    description:
      'Takes a landing out of the queue, or back from its pull request. The session is OPEN again.',
  })
  cancelLanding(@Input() input: SessionInput): Promise<SessionModel> {
    return this.landings.cancel(input.sessionId);
  }

  @ResolveField(() => Int, {
    nullable: true,
    description: "Its place in its target's queue, from 1, while it is landing.",
  })
  queuePlace(@Parent() session: SessionEntity): Promise<number | null> {
    return this.landings.placeOf(session);
  }
}
