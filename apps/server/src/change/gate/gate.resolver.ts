import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { BlockerModel, FlagModel, GateModel } from './gate.model';
import { GateService } from './gate.service';

@Resolver(() => SessionModel)
export class GateResolver {
  constructor(private readonly service: GateService) {}

  @ResolveField(() => [BlockerModel], { description: 'What keeps it from landing. None once it has ended.' })
  blockers(@Parent() session: SessionEntity): Promise<BlockerModel[]> {
    return this.service.blockers(session);
  }

  @ResolveField(() => [FlagModel], { description: 'The parts of its diff that call for a closer look.' })
  flags(@Parent() session: SessionEntity): Promise<readonly FlagModel[]> {
    return this.service.flags(session);
  }

  @ResolveField(() => GateModel, { nullable: true, description: 'Null once it has ended.' })
  gate(@Parent() session: SessionEntity): Promise<GateModel | null> {
    return this.service.describe(session);
  }
}
