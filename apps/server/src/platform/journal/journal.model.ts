import { Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { ConnectionOf } from '../graphql/paging';
import { RecordModel } from '../graphql/record.model';
import { Json } from '../graphql/schema-kit';

@ObjectType('JournalEntry', {
  description: 'Who did what. Each entry is chained to the one before by its hash.',
})
export class JournalEntryModel extends RecordModel {
  @Field(() => Int, { description: 'Its place in the chain, from 1.' })
  sequence!: number;

  @Field(() => String, { description: 'Such as checkpoint.created.' })
  type!: string;

  @Field(() => String, { description: 'The person or agent that acted, or Countersign itself.' })
  actor!: string;

  @Field(() => String, { description: 'What happened, in a sentence.' })
  summary!: string;

  @Field(() => Json, { nullable: true, description: 'Details, which differ by type.' })
  data!: unknown;

  @Field(() => ID, { nullable: true, description: 'Set on entries that made a checkpoint.' })
  checkpointId!: string | null;

  @Field(() => String, { description: 'SHA-256 over this entry and the hash of the one before.' })
  hash!: string;
}

@ObjectType({ description: 'A page of journal entries.' })
export class JournalEntryConnection extends ConnectionOf(JournalEntryModel) {}
