import { Field, ID, ObjectType } from '@nestjs/graphql';
import { SessionModel } from '../../base/sessions/session.model';

@ObjectType({ description: 'How a damaged session was made whole.' })
export class Repair {
  @Field(() => String, { description: 'Where its files came from, in a sentence.' })
  message!: string;

  @Field(() => SessionModel, { description: 'The session.' })
  session!: SessionModel;
}

@ObjectType({ description: 'Something that a store can no longer give.' })
export class Damage {
  @Field(() => ID, { nullable: true, description: 'Null when it concerns a whole repository.' })
  sessionId!: string | null;

  @Field(() => Boolean, { description: 'False when only an earlier checkpoint is lost, and work can go on.' })
  blocks!: boolean;

  @Field(() => String, { description: 'What is damaged, with the next step.' })
  message!: string;
}
