import type { ConflictSide } from '@countersign/core';
import { Field, InputType, ObjectType } from '@nestjs/graphql';
import { SessionInput } from '../../base/sessions/session.input';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const ConflictSideEnum = graphqlEnum<ConflictSide>('ConflictSide', 'One side of a conflict.', {
  SESSION: "The session's work.",
  TARGET: 'What is on the target branch.',
});

@ObjectType('Conflict', { description: 'A file that a merge could not settle.' })
export class ConflictModel {
  @Field(() => String, { description: "From the repository's root." })
  path!: string;

  @Field(() => Boolean, { description: 'False for a binary file, or one that a side deleted or renamed.' })
  hasMarkers!: boolean;

  @Field(() => String, {
    nullable: true,
    description: 'Its git blob id now. Null when there is no such file.',
  })
  blob!: string | null;

  @Field(() => Boolean, { description: "Whether the session's side has the file." })
  inSession!: boolean;

  @Field(() => Boolean, { description: 'Whether the target has the file.' })
  inTarget!: boolean;
}

@InputType({ description: 'How to settle one conflicted file. Give a side or the content.' })
export class ResolveConflictInput extends SessionInput {
  @Field(() => String, { description: "From the repository's root." })
  path!: string;

  @Field(() => String, {
    nullable: true,
    description: "The conflict's blob, as it was shown. Fails with STALE if the file has changed since.",
  })
  blob?: string | null;

  @Field(() => ConflictSideEnum, {
    nullable: true,
    description: 'The side that wins wherever they conflict. What merged cleanly stays.',
  })
  side?: ConflictSide | null;

  @Field(() => String, { nullable: true, description: 'The whole file, without markers.' })
  content?: string | null;
}
