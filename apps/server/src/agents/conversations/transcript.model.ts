import { Field, Float, ID, Int, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import type { EntryKind, PlanItemStatus, ToolCallStatus } from './conversation.entity';

const EntryKindEnum = graphqlEnum<EntryKind>('TranscriptEntryKind', 'What a transcript entry is.', {
  PROMPT: 'What the agent was asked.',
  STEERING: 'What a person said to it during the turn.',
  MESSAGE: 'What the agent wrote.',
  THOUGHT: 'Its reasoning, where it shows any.',
  TOOL_CALL: 'Its use of a tool.',
  PLAN: 'Its own list of things to do.',
  NOTICE: 'From Countersign, such as that it waits out a rate limit.',
});

const ToolCallStatusEnum = graphqlEnum<ToolCallStatus>('ToolCallStatus', 'Where a tool call stands.', {
  RUNNING: 'It runs, or waits for permission.',
  SUCCEEDED: 'It did its work.',
  FAILED: 'It failed, was denied or was interrupted.',
});

const PlanItemStatusEnum = graphqlEnum<PlanItemStatus>(
  'AgentPlanItemStatus',
  'What the agent says of an item.',
  {
    PENDING: 'Not begun.',
    IN_PROGRESS: 'Begun.',
    COMPLETED: 'Done.',
  },
);

@ObjectType('AgentPlanItem', { description: "One item of an agent's own list of things to do." })
class PlanItemModel {
  @Field(() => String, { description: 'What it means to do.' })
  text!: string;

  @Field(() => PlanItemStatusEnum, { description: 'How far it has come.' })
  status!: PlanItemStatus;
}

@ObjectType('TranscriptEntry', { description: 'One thing that was said or done in a conversation.' })
class TranscriptEntryModel extends RecordModel {
  @Field(() => ID, { description: 'The turn that it belongs to.' })
  turnId!: string;

  @Field(() => Float, { description: 'Sort entries by this. It never changes.' })
  position!: number;

  @Field(() => EntryKindEnum, { description: 'What it is.' })
  kind!: EntryKind;

  @Field(() => String, { description: "The whole text so far, or a tool call's title." })
  text!: string;

  @Field(() => ToolCallStatusEnum, { nullable: true, description: 'For a tool call: where it stands.' })
  status!: ToolCallStatus | null;

  @Field(() => String, { nullable: true, description: 'For a tool call: what it was given.' })
  input!: string | null;

  @Field(() => String, { nullable: true, description: 'For a tool call: what it returned.' })
  output!: string | null;

  @Field(() => [PlanItemModel], { nullable: true, description: 'For a plan: its items.' })
  plan!: PlanItemModel[] | null;
}

@ObjectType('Transcript', { description: 'The entries that were added or changed since an offset.' })
export class TranscriptModel {
  @Field(() => [TranscriptEntryModel], { description: 'One whose id you already have replaces the old one.' })
  entries!: TranscriptEntryModel[];

  @Field(() => Int, { description: 'Pass it as offset after the next conversation invalidation.' })
  nextOffset!: number;

  @Field(() => Boolean, { description: 'Whether more can be fetched at once.' })
  hasMore!: boolean;
}
