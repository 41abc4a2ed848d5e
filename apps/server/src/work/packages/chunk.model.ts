import type { ChunkOrigin, ChunkOutcomeKind, ChunkStatus, HoldReason } from '@countersign/core';
import { Field, Int, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

export const ChunkStatusEnum = graphqlEnum<ChunkStatus>('ChunkStatus', 'Where a chunk stands.', {
  BACKLOG: 'It waits for its dependencies and its turn.',
  DEVELOPING: 'The Developer or the checks are at work.',
  IN_QA: "QA reviews it, or it is landing on the package's branch.",
  BLOCKED: 'It waits for a person.',
  DONE: "Checked, passed by QA and committed on the package's branch.",
  CANCELLED: 'Skipped, split, or left over when its package ended.',
});

const ChunkOriginEnum = graphqlEnum<ChunkOrigin>('ChunkOrigin', 'How a chunk came into its package.', {
  PLANNED: 'Planned, imported or added by an edit.',
  REQUEST: "Made from a person's message or requested changes.",
  DEBT: 'Made from a debt. Blocking debt does not hold it.',
  EMERGENCY: 'It starts before all others, and past stops and debt.',
});

const HoldReasonEnum = graphqlEnum<HoldReason>('HoldReason', 'Why a chunk waits for a person.', {
  REQUIRES_DECISION: 'A role met something that a person must decide.',
  SCOPE_CHANGE: 'QA says that the scope would have to change.',
  RETRY_LIMIT_REACHED: 'The Developer has used up its attempts.',
  UNCLASSIFIED: 'QA blocked it without a classification.',
  DISAGREEMENT: 'The Developer disputes the findings.',
  MISSING_MECHANISM: 'The Developer found no feasible path.',
  PROMPT_VETOED: 'The Prompt Synthesizer stopped a sensitive prompt.',
  NO_VERDICT: 'QA twice gave no verdict that can be read.',
  CHECKS_CANNOT_RUN: 'A check could not run, or the rules cannot be read.',
  NEEDS_WAIVER: 'It has a blocker that only a person can accept.',
  UNDECIDED_ITEM: 'QA found a serious Bad or Ugly item.',
  TAKEN_OVER: 'A person is working on it.',
  DEPENDENCY_SKIPPED: 'A chunk that it depends on was skipped.',
  SESSION_ENDED: 'Its session ended without landing.',
  FAULT: 'An agent, git or the landing failed.',
});

export const ChunkOutcomeKindEnum = graphqlEnum<ChunkOutcomeKind>(
  'ChunkOutcomeKind',
  'What has become of a chunk.',
  {
    PENDING: 'It is not done yet.',
    SET_ASIDE: 'An early finish left it behind. It starts only if the package is resumed.',
    LEFT_OUT: 'Skipped, or left over when its package ended.',
    SPLIT: 'Its parts took its place.',
    DELIVERED: "It is on the package's branch, or once that has landed, on the target.",
    UNDONE: 'It landed, and was taken back, alone or with its package.',
    DROPPED: 'It landed, and the branch does not hold it any more.',
  },
);

@ObjectType('ChunkOutcome', { description: 'What has become of a chunk, as git has it now.' })
export class ChunkOutcomeModel {
  @Field(() => ChunkOutcomeKindEnum, { description: 'Whether it is on the branch, and if not, why.' })
  kind!: ChunkOutcomeKind;

  @Field(() => String, { description: 'The same, in a sentence.' })
  summary!: string;

  @Field(() => [String], { description: 'The keys of the chunks that it was split into.' })
  parts!: string[];
}

@ObjectType('ChunkDefinition', { description: 'What a chunk is to do.' })
class ChunkDefinitionModel {
  @Field(() => String, { nullable: true, description: 'The group that it belongs to.' })
  milestone!: string | null;

  @Field(() => String, { description: 'What it achieves.' })
  goal!: string;

  @Field(() => [String], { description: 'What it must leave alone.' })
  outOfScope!: string[];

  @Field(() => [String], { description: 'The criteria that QA must find met.' })
  acceptance!: string[];

  @Field(() => String, { description: 'The tests that it adds or changes.' })
  testImpact!: string;

  @Field(() => [String], { description: 'Checks that it needs besides those that the rules ask for.' })
  checks!: string[];

  @Field(() => [String], { description: 'Files that it will probably change.' })
  likelyFiles!: string[];

  @Field(() => [String], { description: 'Files that it is expected to generate.' })
  generatedFiles!: string[];

  @Field(() => [String], { description: 'The keys of the chunks that must be done first.' })
  dependsOn!: string[];
}

@ObjectType('ChunkHold', { description: 'What a blocked chunk waits for.' })
class ChunkHoldModel {
  @Field(() => HoldReasonEnum, { description: 'The kind of cause.' })
  reason!: HoldReason;

  @Field(() => String, { description: 'The cause, in a sentence.' })
  summary!: string;

  @Field(() => String, { nullable: true, description: 'The findings or the output behind it.' })
  details!: string | null;
}

@ObjectType('Chunk', { description: 'One item of a work package, done in one session.' })
export class ChunkModel extends RecordModel {
  @Field(() => ChunkStatusEnum, { description: 'Where it stands.' })
  status!: ChunkStatus;

  @Field(() => ChunkDefinitionModel, { description: 'What it is to do.' })
  definition!: ChunkDefinitionModel;

  @Field(() => ChunkOriginEnum, { description: 'How it came into the package.' })
  origin!: ChunkOrigin;

  @Field(() => String, { nullable: true, description: 'The key of the chunk that it is a part of.' })
  splitFrom!: string | null;

  @Field(() => String, { nullable: true, description: 'Why it is an emergency.' })
  emergencyReason!: string | null;

  @Field(() => Int, { description: 'How many attempts the Developer has begun.' })
  attempts!: number;

  @Field(() => Int, { description: 'The attempt after which a person is asked, or 0 before it starts.' })
  attemptLimit!: number;

  @Field(() => ChunkHoldModel, { nullable: true, description: 'Set while it is blocked.' })
  hold!: ChunkHoldModel | null;

  @Field(() => [String], { description: 'What people have told its roles.' })
  guidance!: string[];
}
