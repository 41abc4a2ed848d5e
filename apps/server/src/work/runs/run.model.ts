import type { ApprovalLevel, RunMode, RunStatus } from '@countersign/core';
import { Field, Float, GraphQLISODateTime, ID, Int, ObjectType } from '@nestjs/graphql';
import { ConnectionOf } from '../../platform/graphql/paging';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

export const RunModeEnum = graphqlEnum<RunMode>('RunMode', 'How a run goes about its goal.', {
  PLAN: 'Only plans. The plan can be edited and executed later.',
  EXECUTE: 'Plans, and makes one pass.',
  ORCHESTRATE: 'Plans again after a failure.',
  AGENT: 'Hands the goal to an agent, and feeds failed checks back to it.',
  DEBUG: 'Reproduces the failure, then fixes it and shows that the reproduction passes.',
});

export const ApprovalLevelEnum = graphqlEnum<ApprovalLevel>(
  'ApprovalLevel',
  'What a run asks a person before it acts. Landing always has an approval of its own.',
  { NONE: 'Nothing.', PLAN: 'Each plan.', EVERY_STEP: 'Each plan, and then each step as its turn comes.' },
);

export const RunStatusEnum = graphqlEnum<RunStatus>('RunStatus', 'Where a run stands.', {
  QUEUED: 'No worker has looked at it yet.',
  PLANNING: 'The next plan is being made.',
  WAITING_FOR_CLARIFICATION: 'It needs information or a decision from a person.',
  WAITING_FOR_APPROVAL: 'It needs an approval or a permission.',
  RUNNING: 'Steps, an agent or the checks are at work.',
  PAUSED: 'A person paused it or cancelled its job, or a budget is used up. Nothing new starts.',
  PLANNED: 'It ended with a stored plan.',
  DRY_RUN: 'It ended with a plan, and wrote nothing.',
  COMPLETED:
    'Its steps succeeded and the required checks passed. Its session’s delivery says whether it has landed.',
  REJECTED: 'A person rejected its plan.',
  REFERRED: 'Its goal went to requirements review.',
  FAILED: 'It gave up. The summary says why.',
  CANCELLED: 'A person stopped it, or its session ended.',
});

@ObjectType('Budget', { description: 'How much may be used before a person is asked. Null is no limit.' })
class BudgetModel {
  @Field(() => Float, { nullable: true, description: 'Input and output tokens together.' })
  tokens!: number | null;

  @Field(() => Float, { nullable: true, description: 'US dollars, where a cost is reported.' })
  costUsd!: number | null;

  @Field(() => Float, { nullable: true, description: 'Time at work. Waiting for a person does not count.' })
  durationMs!: number | null;
}

@ObjectType({ description: 'What a run has used so far.' })
export class RunUsage {
  @Field(() => Float, { description: 'Tokens sent to models.' })
  inputTokens!: number;

  @Field(() => Float, { description: 'Tokens that models wrote.' })
  outputTokens!: number;

  @Field(() => Float, { nullable: true, description: 'US dollars. Null when no cost was reported.' })
  costUsd!: number | null;

  @Field(() => Float, { description: 'Time at work, without the time spent waiting for a person.' })
  durationMs!: number;
}

@ObjectType('Run', { description: "The orchestrator's work on one goal. Watch it as the kind run." })
export class RunModel extends RecordModel {
  @Field(() => String, { description: 'What is wanted.' })
  goal!: string;

  @Field(() => RunModeEnum, { description: 'How it goes about the goal.' })
  mode!: RunMode;

  @Field(() => ApprovalLevelEnum, { description: 'What it asks before it acts.' })
  approval!: ApprovalLevel;

  @Field(() => Boolean, { description: 'It only shows a plan, and has no session.' })
  dryRun!: boolean;

  @Field(() => String, {
    nullable: true,
    description: "The model or agent that was chosen in place of the role's.",
  })
  agent!: string | null;

  @Field(() => String, { nullable: true, description: 'The model that was chosen for that agent.' })
  model!: string | null;

  @Field(() => String, { nullable: true, description: 'The effort that was chosen for it.' })
  effort!: string | null;

  @Field(() => RunStatusEnum, { description: 'Where it stands.' })
  status!: RunStatus;

  @Field(() => Boolean, { description: 'A person has paused it, so resumeRun lets it go on.' })
  paused!: boolean;

  @Field(() => Int, { description: 'How many attempts it has begun.' })
  iteration!: number;

  @Field(() => Int, { description: 'How many attempts it may make.' })
  maxIterations!: number;

  @Field(() => Int, { description: 'How many steps may run at the same time.' })
  maxParallelSteps!: number;

  @Field(() => BudgetModel, { description: 'Its limits, with what people have added since.' })
  budget!: BudgetModel;

  @Field(() => ID, { nullable: true, description: 'The run whose stored plan it executes.' })
  sourceRunId!: string | null;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it ended.' })
  endedAt!: Date | null;
}

@ObjectType({ description: 'A page of runs.' })
export class RunConnection extends ConnectionOf(RunModel) {}
