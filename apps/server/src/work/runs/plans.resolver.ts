import { planAsJson } from '@countersign/core';
import { Args, ID, Int, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { OutputPage } from '../../change/validations/validation.model';
import { Json } from '../../platform/graphql/schema-kit';
import type { PlanEntity, StepEntity } from './plan.entity';
import { PlanModel, StepModel } from './plan.model';
import { StepOutputService } from './step-output.service';
import { StepsService } from './steps.service';

@Resolver(() => PlanModel)
export class PlansResolver {
  constructor(private readonly service: StepsService) {}

  @ResolveField(() => [StepModel], { description: 'Its steps, in the order in which they were written.' })
  steps(@Parent() plan: PlanEntity): Promise<StepModel[]> {
    return this.service.list(plan.id);
  }

  @ResolveField(() => Json, {
    description: 'The plan in the form that editPlan and startRun take, with secrets masked.',
  })
  document(@Parent() plan: PlanEntity): object {
    return planAsJson(plan.document);
  }
}

@Resolver(() => StepModel)
export class StepsResolver {
  constructor(
    private readonly service: StepsService,
    private readonly output: StepOutputService,
  ) {}

  @Query(() => StepModel, { nullable: true, description: 'One step of a plan.' })
  step(@Args('id', { type: () => ID }) id: string): Promise<StepModel | null> {
    return this.service.find(id);
  }

  @ResolveField(() => OutputPage, {
    description:
      'What it has printed. Ask again from nextOffset while hasMore, and after each invalidation of the kind step.',
  })
  liveOutput(
    @Parent() step: StepEntity,
    @Args('offset', { type: () => Int, defaultValue: 0 }) offset: number,
  ): Promise<OutputPage> {
    return this.output.page(step.id, offset);
  }
}
