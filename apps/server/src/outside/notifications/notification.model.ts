import { Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { ConnectionOf } from '../../platform/graphql/paging';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import type { NotificationKind } from './notification.entity';

const NotificationKindEnum = graphqlEnum<NotificationKind>(
  'NotificationKind',
  'What a notification tells of.',
  {
    QUESTION_ASKED: 'A question waits.',
    QUESTION_CLOSED: 'A question was answered or withdrawn, or has expired.',
    RUN_FINISHED: 'A run has ended.',
    PACKAGE_STOPPED: 'Autopilot cannot go on without a person.',
    PACKAGE_FINISHED: 'A work package is ready for its final review, has landed, or was cancelled.',
    INSIGHT: 'An agent found debt, or left a warning.',
  },
);

@ObjectType('Notification', { description: "Something worth a person's attention." })
class NotificationModel extends RecordModel {
  @Field(() => NotificationKindEnum, { description: 'What it tells of.' })
  kind!: NotificationKind;

  @Field(() => String, { description: 'Its subject.' })
  title!: string;

  @Field(() => String, { description: 'What happened, as plain text.' })
  body!: string;

  @Field(() => String, { description: 'Its page in the Action Center.' })
  path!: string;

  @Field(() => ID, { nullable: true, description: 'The question that it is about.' })
  questionId!: string | null;
}

@ObjectType({ description: 'A page of notifications.' })
export class NotificationConnection extends ConnectionOf(NotificationModel) {}

@ObjectType({ description: 'What has yet to reach one recipient.' })
export class OutboxBacklog {
  @Field(() => String, { description: 'telegram or webhook.' })
  channel!: string;

  @Field(() => String, { description: "A Telegram user's id, or a webhook's name." })
  recipient!: string;

  @Field(() => Int, { description: 'How many notifications wait.' })
  pending!: number;

  @Field(() => String, { nullable: true, description: 'Why the last try failed.' })
  error!: string | null;
}
