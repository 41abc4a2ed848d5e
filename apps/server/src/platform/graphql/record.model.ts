import { Field, GraphQLISODateTime, ID, ObjectType } from '@nestjs/graphql';

@ObjectType({ isAbstract: true })
export abstract class RecordModel {
  @Field(() => ID, { description: 'Wherever an id is asked for, a unique prefix of it will do.' })
  id!: string;

  @Field(() => GraphQLISODateTime, { description: 'When it was recorded.' })
  createdAt!: Date;
}
