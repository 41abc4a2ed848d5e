import type { PlanOutcome, RiskLevel, StepStatus } from '@countersign/core';
import { Field, GraphQLISODateTime, Int, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum, Json } from '../../platform/graphql/schema-kit';
import type { PlanSource } from './plan.entity';

const PlanSourceEnum = graphqlEnum<PlanSource>('PlanSource', 'Where a plan came from.', {
  PLANNER: 'The planner made it.',
  USER: 'It was given when the run started.',
  EDITED: 'A person edited the version before it.',
});

const PlanOutcomeEnum = graphqlEnum<PlanOutcome>('PlanOutcome', 'What became of a plan.', {
  PROPOSED: 'It is stored, and not approved.',
  APPROVED: 'It is being executed or checked.',
  SUCCEEDED: 'Its steps succeeded and the checks passed, or it reproduced the failure.',
  FAILED: 'A step or a check failed.',
  REJECTED: 'A person rejected it.',
  SUPERSEDED: 'An edited version took its place.',
  CANCELLED: 'The run ended first.',
});

const RiskLevelEnum = graphqlEnum<RiskLevel>(
  'RiskLevel',
  "A guide for the approver, derived from a step's real input.",
  {
    LOW: 'It only looks, asks or checks.',
    MEDIUM: 'It edits files or runs a command.',
    HIGH: 'It deletes, changes protected files, or may reach outside the workspace.',
  },
);

const StepStatusEnum = graphqlEnum<StepStatus>('StepStatus', 'Where a step stands.', {
  PENDING: 'It has not started.',
  RUNNING: 'Its tool or agent is at work.',
  WAITING: 'It waits for a person, and holds up only what depends on it.',
  SUCCEEDED: "Its tool succeeded, or its skill's checks passed.",
  FAILED: 'It failed, timed out, was refused or was interrupted.',
  SKIPPED: 'A step that it depends on failed.',
  CANCELLED: 'The run ended first.',
});

@ObjectType('Plan', { description: "One version of a run's plan." })
export class PlanModel extends RecordModel {
  @Field(() => Int, { description: 'Counts from 1 in each run.' })
  version!: number;

  @Field(() => PlanSourceEnum, { description: 'Where it came from.' })
  source!: PlanSource;

  @Field(() => String, { nullable: true, description: 'Its approach, in the words of its author.' })
  summary!: string | null;

  @Field(() => RiskLevelEnum, { description: 'That of its riskiest step.' })
  risk!: RiskLevel;

  @Field(() => PlanOutcomeEnum, { description: 'What became of it.' })
  outcome!: PlanOutcome;

  @Field(() => String, {
    nullable: true,
    description: 'Why it failed, or what the person who rejected it said.',
  })
  feedback!: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'In DEBUG: the command that must fail after its steps.',
  })
  reproduction!: string | null;
}

@ObjectType('Step', { description: 'One call of a tool or a skill in a plan.' })
export class StepModel extends RecordModel {
  @Field(() => String, { description: "What the plan's JSON calls its id." })
  key!: string;

  @Field(() => String, { description: 'What its author says that it does.' })
  description!: string;

  @Field(() => String, { nullable: true, description: 'The tool that it calls. Null when it names a skill.' })
  tool!: string | null;

  @Field(() => String, { nullable: true, description: 'The skill that an agent follows for it.' })
  skill!: string | null;

  @Field(() => Json, { description: 'Its real input, with secrets masked.' })
  input!: Record<string, unknown>;

  @Field(() => [String], { description: 'The keys of the steps that must succeed first.' })
  dependsOn!: string[];

  @Field(() => [String], {
    nullable: true,
    description: 'Globs of what it may change. Null: anything, so it runs alone.',
  })
  writes!: string[] | null;

  @Field(() => Int, { description: 'How long it may take.' })
  timeoutMs!: number;

  @Field(() => RiskLevelEnum, { description: 'How much harm it could do.' })
  risk!: RiskLevel;

  @Field(() => String, { description: 'Why it has that risk level.' })
  riskReason!: string;

  @Field(() => StepStatusEnum, { description: 'Where it stands.' })
  status!: StepStatus;

  @Field(() => String, { nullable: true, description: 'What its tool returned, once it has ended.' })
  output!: string | null;

  @Field(() => String, { nullable: true, description: 'Why it failed or was skipped.' })
  error!: string | null;

  @Field(() => GraphQLISODateTime, {
    nullable: true,
    description: 'When it started, after any wait for a person.',
  })
  startedAt!: Date | null;

  @Field(() => GraphQLISODateTime, {
    nullable: true,
    description: 'When it ended. Null when it never started.',
  })
  finishedAt!: Date | null;
}
