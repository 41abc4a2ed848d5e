import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { ProofModel } from './proof.model';
import { ProofsService } from './proofs.service';

@Resolver(() => SessionModel)
export class ProofsResolver {
  constructor(private readonly service: ProofsService) {}

  @ResolveField(() => ProofModel, {
    nullable: true,
    description: 'Red then green. Null when the change has nothing to prove.',
  })
  proof(@Parent() session: SessionEntity): Promise<ProofModel | null> {
    return this.service.describe(session);
  }
}
