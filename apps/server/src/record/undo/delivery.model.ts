import type { DeliveryState } from '@countersign/core';
import { Field, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const DeliveryStateEnum = graphqlEnum<DeliveryState>(
  'DeliveryState',
  'Whether a change is on its branch now.',
  {
    NOT_LANDED: 'It has not landed.',
    ON_BRANCH: 'It landed, and is there.',
    UNDONE: 'An undo or a revert has taken it back.',
    DROPPED: "Its commit is gone from the branch's history, or later commits have left nothing of it.",
    UNKNOWN: 'It landed, and the branch cannot be read now.',
  },
);

@ObjectType('Delivery', { description: 'Where a change is now, as git has it. Watch the kind project.' })
export class DeliveryModel {
  @Field(() => DeliveryStateEnum, { description: 'Whether it is on the branch.' })
  state!: DeliveryState;

  @Field(() => String, { description: 'The branch that was looked at.' })
  branch!: string;

  @Field(() => String, { nullable: true, description: 'The commit that it landed as.' })
  commit!: string | null;

  @Field(() => String, { description: 'The same, in a sentence.' })
  summary!: string;
}
