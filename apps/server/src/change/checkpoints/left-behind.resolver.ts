import { describeLeftOut } from '@countersign/core';
import { Field, ObjectType, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';

@ObjectType('LeftBehind', { description: 'Something in a workspace that will not land, and blocks nothing.' })
class LeftBehindModel {
  @Field(() => String, {
    description: "From the repository's root, or a ref. Empty for a count of the rest.",
  })
  path!: string;

  @Field(() => String, { description: 'Why, in a sentence.' })
  message!: string;
}

@Resolver(() => SessionModel)
export class LeftBehindResolver {
  @ResolveField(() => [LeftBehindModel], {
    description: 'What stayed in its workspace when that was last looked at, such as ignored files.',
  })
  leftBehind(@Parent() { leftOut }: SessionEntity): LeftBehindModel[] {
    return describeLeftOut(leftOut, 'NOTES');
  }
}
