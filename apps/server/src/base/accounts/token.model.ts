import { Field, GraphQLISODateTime, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';

@ObjectType({
  description: 'A bearer token that acts as its owner, with the role that they have at the time.',
})
export class ApiToken extends RecordModel {
  @Field(() => String, { description: 'What it is for.' })
  name!: string;

  @Field(() => String, { description: 'The name of its owner.' })
  owner!: string;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'Null when it works until it is revoked.' })
  expiresAt!: Date | null;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it was last used, to the minute.' })
  lastUsedAt!: Date | null;
}

@ObjectType({ description: 'A token that has just been made.' })
export class NewApiToken {
  @Field(() => String, { description: 'The bearer token. It is shown only this once.' })
  secret!: string;

  @Field(() => ApiToken, { description: 'What is kept of it.' })
  token!: ApiToken;
}

@InputType({ description: 'A token for the caller.' })
export class CreateApiTokenInput {
  @Field(() => String, { description: 'What it is for, such as "laptop".' })
  name!: string;

  @Field(() => Int, { nullable: true, description: 'For how many days it works. Default: until revoked.' })
  days?: number | null;
}

@InputType({ description: 'Names a token.' })
export class ApiTokenInput {
  @Field(() => ID, { description: "The token's id." })
  tokenId!: string;
}
