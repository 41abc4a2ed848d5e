import { Int, Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { LandingsService } from './landings.service';

@Resolver(() => SessionModel)
export class LandingResolver {
  constructor(private readonly landings: LandingsService) {}

  @Mutation(() => SessionModel, {
    description:
      'Queues the landing, or fails with GATE_CLOSED. The session goes on to LANDED, or back to OPEN with blockers.',
  })
  landSession(@Input() input: SessionInput): Promise<SessionModel> {
    return this.landings.request(input.sessionId);
  }

  @Mutation(() => SessionModel, {
    description: 'Takes a landing out of the queue. The session is OPEN again.',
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
