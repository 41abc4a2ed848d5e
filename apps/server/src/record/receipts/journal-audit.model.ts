import { Field, Int, ObjectType } from '@nestjs/graphql';

@ObjectType({ description: 'The result of verifying the whole journal.' })
export class JournalAudit {
  @Field(() => Int, { description: 'How many hash chains were verified.' })
  chains!: number;

  @Field(() => Int, { description: 'How many receipts they were compared with.' })
  receipts!: number;

  @Field(() => [String], {
    description: 'Each entry that was edited, removed or cut off. Empty when all is well.',
  })
  faults!: string[];
}
