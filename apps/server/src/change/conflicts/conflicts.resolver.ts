import { withExpectedConflicts, type GateStage } from '@countersign/core';
import { Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { GateModel } from '../gate/gate.model';
import { ConflictModel, ResolveConflictInput } from './conflict.model';
import { ConflictsService } from './conflicts.service';

@Resolver(() => SessionModel)
export class ConflictsResolver {
  constructor(private readonly service: ConflictsService) {}

  @Mutation(() => SessionModel, {
    description: 'Settles one conflicted file as a checkpoint. After the last, the checks run.',
  })
  resolveConflict(@Input() input: ResolveConflictInput): Promise<SessionModel> {
    return this.service.resolve(input);
  }

  @ResolveField(() => [ConflictModel], { description: 'The files that its last merge left to be resolved.' })
  conflicts(@Parent() session: SessionEntity): Promise<ConflictModel[]> {
    return this.service.list(session);
  }

  @ResolveField(() => [String], { description: 'The files in which merging its target would conflict now.' })
  expectedConflicts(@Parent() session: SessionEntity): Promise<string[]> {
    return this.service.expected(session);
  }
}

/** A trial merge decides nothing, so only those who ask for the stages pay for one. */
@Resolver(() => GateModel)
export class GateStagesResolver {
  constructor(private readonly service: ConflictsService) {}

  @ResolveField()
  async stages(@Parent() { stages, session }: GateModel): Promise<GateStage[]> {
    return withExpectedConflicts(stages, session.targetBranch, await this.service.expected(session));
  }
}
