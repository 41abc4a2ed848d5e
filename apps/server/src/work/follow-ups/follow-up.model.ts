import { Field, InputType, ObjectType } from '@nestjs/graphql';
import { AttachmentInput } from '../../agents/attachments/attachment.input';
import { TurnModel } from '../../agents/conversations/conversation.model';
import { SessionInput } from '../../base/sessions/session.input';

@ObjectType('FollowUp', { description: "What a message to a session's agent would meet." })
export class FollowUpModel {
  @Field(() => String, { nullable: true, description: 'Who would get it. Null when it would be refused.' })
  agent!: string | null;

  @Field(() => String, { nullable: true, description: 'Why it would be refused, and the next step.' })
  refusal!: string | null;

  @Field(() => TurnModel, {
    nullable: true,
    description: "The turn that it would steer, or else the developer's last one.",
  })
  turn!: TurnModel | null;

  @Field(() => Boolean, { description: 'A follow-up holds the session, until its checks are queued.' })
  working!: boolean;

  @Field(() => Boolean, { description: 'A request for changes goes to the agent, and is not only recorded.' })
  takesReviews!: boolean;
}

@InputType({ description: "A message for a session's agent." })
export class FollowUpInput extends SessionInput {
  @Field(() => String, { description: 'What it should do or know.' })
  message!: string;

  @Field(() => String, {
    nullable: true,
    description: 'A model or agent. Default: the one in the conversation, else the developer.',
  })
  agent?: string | null;

  @Field(() => String, {
    nullable: true,
    description: "One of that agent's models, or a model of config.yml. See askAgentOffers.",
  })
  model?: string | null;

  @Field(() => String, { nullable: true, description: 'How hard it thinks, such as high.' })
  effort?: string | null;

  @Field(() => [AttachmentInput], { nullable: true, description: 'Files that go with the message.' })
  attachments?: AttachmentInput[] | null;
}

@InputType({ description: "A blocker for a session's agent to resolve." })
export class HandOverInput extends SessionInput {
  @Field(() => String, {
    description: 'The code of a blocker that an agent can fix, such as CHECK_FAILED.',
  })
  blocker!: string;
}
