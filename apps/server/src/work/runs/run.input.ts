import type { ApprovalLevel, RunMode, RunStatus } from '@countersign/core';
import { ArgsType, Field, Float, ID, InputType, Int } from '@nestjs/graphql';
import { AttachmentInput } from '../../agents/attachments/attachment.input';
import { PageArgs } from '../../platform/graphql/paging';
import { Json } from '../../platform/graphql/schema-kit';
import { ApprovalLevelEnum, RunModeEnum, RunStatusEnum } from './run.model';

@InputType({ description: 'How much may be used before a person is asked. What is left out has no limit.' })
class BudgetInput {
  @Field(() => Float, { nullable: true, description: 'Input and output tokens together.' })
  tokens?: number | null;

  @Field(() => Float, {
    nullable: true,
    description: 'US dollars. It cannot stop an agent that reports no cost.',
  })
  costUsd?: number | null;

  @Field(() => Float, { nullable: true, description: 'Time at work. Waiting for a person does not count.' })
  durationMs?: number | null;
}

@InputType({ isAbstract: true })
abstract class RunOptions {
  @Field(() => String, {
    nullable: true,
    description: 'A model or agent of config.yml: the one that works in AGENT mode, and else the planner.',
  })
  agent?: string | null;

  @Field(() => String, {
    nullable: true,
    description: "One of that agent's models, or a model of config.yml. See askAgentOffers.",
  })
  model?: string | null;

  @Field(() => String, { nullable: true, description: 'How hard it thinks, such as high.' })
  effort?: string | null;

  @Field(() => [AttachmentInput], { nullable: true, description: 'Files for every agent of the run.' })
  attachments?: AttachmentInput[] | null;

  @Field(() => Int, { nullable: true, description: 'How many steps may run at the same time. Default: 4.' })
  maxParallelSteps?: number | null;

  @Field(() => Int, {
    nullable: true,
    description: 'How many attempts to make. Default: 5, or 10 in AGENT mode.',
  })
  maxIterations?: number | null;

  @Field(() => BudgetInput, { nullable: true, description: 'Default: no limits.' })
  budget?: BudgetInput | null;
}

@InputType({ description: 'A goal, and how to go about it.' })
export class StartRunInput extends RunOptions {
  @Field(() => ID, { description: 'The project to change.' })
  projectId!: string;

  @Field(() => String, { description: 'What is wanted.' })
  goal!: string;

  @Field(() => String, {
    nullable: true,
    description: "The branch that its session starts from and lands on. Default: the project's.",
  })
  targetBranch?: string | null;

  @Field(() => ApprovalLevelEnum, { defaultValue: 'PLAN', description: 'What to ask before acting.' })
  approval!: ApprovalLevel;

  @Field(() => RunModeEnum, { defaultValue: 'ORCHESTRATE', description: 'How to go about it.' })
  mode!: RunMode;

  @Field(() => Json, {
    nullable: true,
    description: 'The first plan, as a value or as JSON or YAML text. It needs no model.',
  })
  plan?: unknown;

  @Field(() => Boolean, {
    defaultValue: false,
    description: 'Only show the plan: no session, no writes, no questions.',
  })
  dryRun!: boolean;
}

@InputType({ description: 'Names a run.' })
export class RunInput {
  @Field(() => ID, { description: "The run's id." })
  runId!: string;
}

@InputType({ description: "A new version of a run's plan." })
export class EditPlanInput extends RunInput {
  @Field(() => Json, { description: 'The whole plan, as a value or as JSON or YAML text.' })
  plan!: unknown;

  @Field(() => Int, {
    nullable: true,
    description: 'The version that was edited. STALE unless it is the latest.',
  })
  version?: number | null;
}

@InputType({
  description:
    'Names a run that has ended, and how to execute its latest plan. A limit that is left out is that run’s.',
})
export class ExecuteRunInput extends RunOptions {
  @Field(() => ID, { description: "The run's id." })
  runId!: string;

  @Field(() => RunModeEnum, {
    nullable: true,
    description: 'Default: ORCHESTRATE, or DEBUG for a plan that reproduces.',
  })
  mode?: RunMode | null;

  @Field(() => ApprovalLevelEnum, {
    nullable: true,
    description: 'What to ask before acting. Default: PLAN, or EVERY_STEP if the run had that.',
  })
  approval?: ApprovalLevel | null;

  @Field(() => Json, { nullable: true, description: 'An edited plan to execute in place of the stored one.' })
  plan?: unknown;

  @Field(() => Int, {
    nullable: true,
    description: 'The version of the plan that you saw. STALE unless it is the latest.',
  })
  version?: number | null;
}

@InputType({ description: 'Narrows a list of runs. All parts must match.' })
class RunFilter {
  @Field(() => ID, { nullable: true, description: "Only this project's." })
  projectId?: string | null;

  @Field(() => [RunStatusEnum], { nullable: true, description: 'Only those with one of these statuses.' })
  status?: RunStatus[] | null;

  @Field(() => String, { nullable: true, description: 'Only those whose goal has all of these words.' })
  search?: string | null;
}

@ArgsType()
export class RunsArgs extends PageArgs {
  @Field(() => RunFilter, { nullable: true, description: 'Default: every run.' })
  filter?: RunFilter | null;
}
