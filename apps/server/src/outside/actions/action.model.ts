import type { ActionStatus } from '@countersign/core';
import { Field, GraphQLISODateTime, ID, InputType, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum, Json } from '../../platform/graphql/schema-kit';

const ActionStatusEnum = graphqlEnum<ActionStatus>('ActionStatus', 'Where a request for an action stands.', {
  WAITING: 'A person has been asked.',
  QUEUED: 'Approved, and waiting for a worker.',
  RUNNING: 'Being performed.',
  SUCCEEDED: 'Performed.',
  FAILED: 'Tried, without success.',
  INTERRUPTED: 'The server stopped while it ran. It is not repeated.',
  CANCELLED: 'A person stopped it after its approval.',
  DENIED: 'A person said no.',
  EXPIRED: 'Its time ran out first.',
  WITHDRAWN: 'The tree changed, or the requester stopped.',
});

@ObjectType('Action', { description: 'A privileged operation that Countersign performs on request.' })
export class ActionModel {
  @Field(() => String, { description: 'What a request calls it.' })
  name!: string;

  @Field(() => String, { description: 'What it does.' })
  description!: string;

  @Field(() => String, { description: 'What it takes, as a usage line. Brackets mark what is optional.' })
  arguments!: string;

  @Field(() => Boolean, { description: 'Whether a person approves each request, whatever the rules say.' })
  needsApproval!: boolean;
}

@ObjectType('ActionRequest', { description: 'One request for an action, with its result.' })
export class ActionRequestModel extends RecordModel {
  @Field(() => ID, { description: 'The session that it was made in.' })
  sessionId!: string;

  @Field(() => String, { description: "The action's name." })
  name!: string;

  @Field(() => String, { description: 'The name with the arguments.' })
  title!: string;

  @Field(() => String, { description: 'The tree that it covers.' })
  tree!: string;

  @Field(() => ActionStatusEnum, { description: 'Where it stands.' })
  status!: ActionStatus;

  @Field(() => String, { description: 'Who made it.' })
  requestedBy!: string;

  @Field(() => String, { nullable: true, description: 'The person who approved it.' })
  approvedBy!: string | null;

  @Field(() => ID, { nullable: true, description: 'The question that a person was asked.' })
  questionId!: string | null;

  @Field(() => String, { nullable: true, description: 'What it printed, or why it was not performed.' })
  output!: string | null;

  @Field(() => GraphQLISODateTime, { description: 'It does not start after this.' })
  expiresAt!: Date;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it reached its last status.' })
  endedAt!: Date | null;
}

@InputType({ description: 'A request for an action.' })
export class RequestActionInput {
  @Field(() => ID, { description: 'The session to perform it for.' })
  sessionId!: string;

  @Field(() => String, { description: "The action's name." })
  name!: string;

  @Field(() => Json, { nullable: true, description: 'An object with a value for each argument.' })
  arguments?: unknown;
}

@InputType({ description: 'Names a request for an action.' })
export class ActionRequestInput {
  @Field(() => ID, { description: "The request's id." })
  requestId!: string;
}
