import type { TurnFailureKind } from '@countersign/agents';
import type { TurnStatus } from '@countersign/core';
import { ArgsType, Field, Float, GraphQLISODateTime, ID, InputType, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import type { WaitReason } from './conversation.entity';

const TurnStatusEnum = graphqlEnum<TurnStatus>('TurnStatus', 'Where a turn stands.', {
  QUEUED: 'It waits for a worker.',
  RUNNING: 'The agent is at work.',
  WAITING: 'It holds no worker, and goes on later.',
  SUCCEEDED: 'The agent replied.',
  FAILED: 'The agent could not reply. Its work is kept.',
  CANCELLED: 'It was stopped. Its work is kept.',
});

const WaitReasonEnum = graphqlEnum<WaitReason>('TurnWaitReason', 'What a turn waits for.', {
  ANSWER: "A person's answer, or the reply to a goal that it delegated.",
  TIME: 'The end of a rate limit or an outage.',
  RESUME: 'To be resumed: it is paused, or a budget is used up.',
});

const FailureKindEnum = graphqlEnum<TurnFailureKind>('TurnFailureKind', 'Why a turn failed.', {
  CRASHED: 'The agent ended with an error.',
  INTERRUPTED: 'The server stopped while its command ran.',
  SILENT: 'It did not answer in time.',
  RATE_LIMITED: "Its provider's limit or quota is used up.",
  SIGN_IN: 'It needs a key, or signing in.',
  UNAVAILABLE: 'It could not be started or reached.',
  STUCK: 'It went on without getting anywhere.',
  REFUSED: 'The model or its provider declined the task.',
});

@ObjectType('TurnFailure', { description: 'Why a turn failed, and what to do.' })
class TurnFailureModel {
  @Field(() => FailureKindEnum, { description: 'The kind of cause.' })
  kind!: TurnFailureKind;

  @Field(() => String, { description: 'What happened.' })
  message!: string;

  @Field(() => String, { description: 'What to do about it.' })
  nextAction!: string;
}

@ObjectType('AgentUsage', { description: 'What agents have used.' })
export class AgentUsageModel {
  @Field(() => Float, { description: 'Tokens sent to models.' })
  inputTokens!: number;

  @Field(() => Float, { description: 'Tokens that they wrote.' })
  outputTokens!: number;

  @Field(() => Float, { description: "Of the input, the tokens that were read from a provider's cache." })
  cacheReadTokens!: number;

  @Field(() => Float, { description: 'Of the input, the tokens that were written to one.' })
  cacheWriteTokens!: number;

  @Field(() => Float, { nullable: true, description: 'US dollars. Null when no price is known.' })
  costUsd!: number | null;
}

@ObjectType('ModelUsage', { description: 'What one model has used in a turn.' })
export class ModelUsageModel extends AgentUsageModel {
  @Field(() => String, {
    description: 'The name in config.yml of the model, or of the agent that called it.',
  })
  agent!: string;

  @Field(() => String, { nullable: true, description: "The provider's name for it, where that is known." })
  model!: string | null;
}

@ObjectType('Turn', { description: 'One prompt, and all that the agent does until it replies.' })
export class TurnModel extends RecordModel {
  @Field(() => ID, { description: 'The conversation that it is part of.' })
  conversationId!: string;

  @Field(() => String, { description: 'The role that was asked, such as planner.' })
  role!: string;

  @Field(() => String, { description: 'The name in config.yml of what filled the role.' })
  agent!: string;

  @Field(() => String, {
    nullable: true,
    description: "The provider's name for its model, where that is known.",
  })
  model!: string | null;

  @Field(() => TurnStatusEnum, { description: 'Where it stands.' })
  status!: TurnStatus;

  @Field(() => WaitReasonEnum, { nullable: true, description: 'What it waits for.' })
  waitingFor!: WaitReason | null;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it tries again by itself.' })
  waitingUntil!: Date | null;

  @Field(() => String, { description: 'What the agent was asked.' })
  prompt!: string;

  @Field(() => String, { nullable: true, description: 'What it replied.' })
  reply!: string | null;

  @Field(() => TurnFailureModel, { nullable: true, description: 'Why it failed.' })
  failure!: TurnFailureModel | null;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When a worker first took it.' })
  startedAt!: Date | null;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it ended.' })
  endedAt!: Date | null;
}

@ObjectType('Conversation', {
  description: 'The turns of one role on one matter. Watch it as "conversation".',
})
export class ConversationModel extends RecordModel {
  @Field(() => String, { description: 'The role, such as developer.' })
  role!: string;

  @Field(() => String, { description: 'The name in config.yml of what last filled it.' })
  agent!: string;

  @Field(() => String, { nullable: true, description: 'The model that a person chose for it.' })
  requestedModel!: string | null;

  @Field(() => String, { nullable: true, description: 'The effort that a person chose for it.' })
  requestedEffort!: string | null;

  @Field(() => ID, { nullable: true, description: 'The session that it belongs to.' })
  sessionId!: string | null;

  @Field(() => ID, { nullable: true, description: 'The run that it belongs to.' })
  runId!: string | null;

  @Field(() => ID, { nullable: true, description: 'The work package that it belongs to.' })
  workPackageId!: string | null;

  @Field(() => ID, { nullable: true, description: 'The turn that delegated its goal.' })
  parentTurnId!: string | null;
}

@ArgsType()
export class ConversationsArgs {
  @Field(() => ID, { nullable: true, description: "Only this run's." })
  runId?: string | null;

  @Field(() => ID, { nullable: true, description: "Only this work package's." })
  workPackageId?: string | null;

  @Field(() => ID, {
    nullable: true,
    description: 'Only those of this session, or other holder of a journal.',
  })
  ownerId?: string | null;
}

@InputType({ description: 'A message for an agent that is at work.' })
export class SteerTurnInput {
  @Field(() => ID, { description: "The turn's id." })
  turnId!: string;

  @Field(() => String, { description: 'What the agent should know.' })
  text!: string;
}
