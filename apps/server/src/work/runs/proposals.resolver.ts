import { planThatWentWrong } from '@countersign/core';
import { Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionModel } from '../../base/questions/question.model';
import { PlanModel, StepModel } from './plan.model';
import { PlansService } from './plans.service';
import { StepsService } from './steps.service';

/** Lets a client show exactly what a question would approve. */
@Resolver(() => QuestionModel)
export class ProposalsResolver {
  constructor(
    private readonly plans: PlansService,
    private readonly steps: StepsService,
  ) {}

  @ResolveField(() => PlanModel, { nullable: true, description: 'The plan that it asks to execute.' })
  async plan(@Parent() { topic, subject, runId }: QuestionEntity): Promise<PlanModel | null> {
    if (topic !== 'plan' || runId === null) return null;
    return (await this.plans.list(runId)).find(({ id }) => id === subject) ?? null;
  }

  @ResolveField(() => PlanModel, {
    nullable: true,
    description: 'The plan before that one, if it failed or was rejected. Its feedback says why.',
  })
  async earlierPlan(@Parent() { topic, subject, runId }: QuestionEntity): Promise<PlanModel | null> {
    if (topic !== 'plan' || runId === null) return null;
    const plans = await this.plans.list(runId);
    return planThatWentWrong(
      plans.slice(
        0,
        plans.findIndex(({ id }) => id === subject),
      ),
    );
  }

  @ResolveField(() => StepModel, { nullable: true, description: 'The one step that it asks to execute.' })
  async step(@Parent() { topic, subject }: QuestionEntity): Promise<StepModel | null> {
    return topic === 'step' ? this.steps.find(subject) : null;
  }
}
