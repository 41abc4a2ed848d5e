import { sessionOutcome } from '@countersign/core';
import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { DeliveryModel } from '../../record/undo/delivery.model';
import { OutcomesService } from './outcomes.service';

@Resolver(() => SessionModel)
export class SessionDeliveryResolver {
  constructor(private readonly outcomes: OutcomesService) {}

  @ResolveField(() => DeliveryModel, { description: 'Whether its change is on its branch now.' })
  async delivery(@Parent() session: SessionEntity): Promise<DeliveryModel> {
    const delivery = await this.outcomes.ofSession(session);
    return { ...delivery, summary: sessionOutcome(session.status, delivery) };
  }
}
