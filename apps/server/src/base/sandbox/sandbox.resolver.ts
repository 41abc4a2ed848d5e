import { Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../sessions/session.entity';
import { SessionModel } from '../sessions/session.model';
import { SandboxModel } from './sandbox.model';
import { SandboxService } from './sandbox.service';

@Resolver(() => SessionModel)
export class SandboxResolver {
  constructor(private readonly service: SandboxService) {}

  @Query(() => SandboxModel, { description: 'Whether commands are contained on this server.' })
  sandbox(): Promise<SandboxModel> {
    return this.service.status();
  }

  @ResolveField(() => String, {
    nullable: true,
    description: 'Set once Countersign has run something for it without a sandbox, and says why.',
  })
  sandboxNotice(@Parent() session: SessionEntity): string | null {
    return session.sandboxNotice;
  }
}
