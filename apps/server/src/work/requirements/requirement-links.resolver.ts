import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionModel } from '../../base/questions/question.model';
import { WorkPackageModel } from '../packages/work-package.model';
import { RunModel } from '../runs/run.model';
import { RequirementModel } from './requirement.model';
import { RequirementsService } from './requirements.service';

@Resolver(() => WorkPackageModel)
export class PackageRequirementResolver {
  constructor(private readonly service: RequirementsService) {}

  @ResolveField(() => RequirementModel, { nullable: true, description: 'What it was planned from.' })
  async requirement(@Parent() { requirementId }: WorkPackageModel): Promise<RequirementModel | null> {
    return requirementId === null ? null : await this.service.get(requirementId);
  }
}

@Resolver(() => RunModel)
export class RunRequirementResolver {
  constructor(private readonly service: RequirementsService) {}

  @ResolveField(() => RequirementModel, {
    nullable: true,
    description: 'What its goal became, if it was referred.',
  })
  requirement(@Parent() { id }: RunModel): Promise<RequirementModel | null> {
    return this.service.referredBy(id);
  }
}

@Resolver(() => QuestionModel)
export class QuestionRequirementResolver {
  constructor(private readonly service: RequirementsService) {}

  @ResolveField(() => RequirementModel, { nullable: true, description: 'The requirement that waits for it.' })
  async requirement(@Parent() { ownerKind, ownerId }: QuestionEntity): Promise<RequirementModel | null> {
    return ownerKind === 'requirement' ? await this.service.find(ownerId) : null;
  }
}
