import type { WorkPackageStatus } from '@countersign/core';
import { Field, Float, GraphQLISODateTime, ID, Int, ObjectType } from '@nestjs/graphql';
import { ConnectionOf } from '../../platform/graphql/paging';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

type MessageKind = 'BACKLOG' | 'COVERED' | 'CLOSE_COMMIT';

export const WorkPackageStatusEnum = graphqlEnum<WorkPackageStatus>(
  'WorkPackageStatus',
  'Where a work package stands.',
  {
    DRAFT: 'Not approved yet.',
    ACTIVE: 'Autopilot is at work. Some chunks may wait for a person meanwhile.',
    WAITING: 'Nothing can go on without a person. stopReason says why.',
    IN_REVIEW: 'Its branch waits for the final review.',
    COMPLETED: 'Landed on the target branch, and archived.',
    CANCELLED: 'Given up. Its branch stays.',
  },
);

const MessageKindEnum = graphqlEnum<MessageKind>('MessageKind', "What became of the operator's message.", {
  BACKLOG: 'It is more work, and became a chunk.',
  COVERED: 'A running chunk covers it, and its roles are told.',
  CLOSE_COMMIT: 'It asks to commit. One close_commit question follows.',
});

@ObjectType('PackageAmounts', {
  description: "Amounts of what a package's budget can limit. Null is no limit, or not known.",
})
export class PackageAmountsModel {
  @Field(() => Float, { nullable: true, description: 'Input and output tokens.' })
  tokens!: number | null;

  @Field(() => Float, { nullable: true, description: 'In US dollars.' })
  costUsd!: number | null;

  @Field(() => Float, { nullable: true, description: 'Time spent ACTIVE.' })
  durationMs!: number | null;
}

@ObjectType('PackagePolicies', { description: 'How far the Developer may go before a person is asked.' })
class PackagePoliciesModel {
  @Field(() => Boolean, { description: 'It may fix small, local prerequisites.' })
  assertiveSolving!: boolean;

  @Field(() => Boolean, {
    description: 'It gets one attempt to find a feasible path when a mechanism is missing.',
  })
  researchGating!: boolean;
}

@ObjectType('PackageSettings', { description: 'What a package says, apart from its chunks.' })
class PackageSettingsModel {
  @Field(() => String, { nullable: true, description: 'Background that every role is given.' })
  description!: string | null;

  @Field(() => [String], { description: 'Undecided points. It cannot be approved while there are any.' })
  openQuestions!: string[];

  @Field(() => [String], {
    description: 'The chunk keys and milestones after which autopilot asks before it goes on.',
  })
  stopAfter!: string[];

  @Field(() => Int, { description: "The Developer's attempts at a chunk before a person is asked." })
  maxAttempts!: number;

  @Field(() => Int, { description: 'How many chunks are at work at once.' })
  maxParallel!: number;

  @Field(() => PackagePoliciesModel, { description: 'Its two policies.' })
  policies!: PackagePoliciesModel;
}

@ObjectType('WorkPackage', {
  description: 'A queue of chunks that lands as one merge commit. Watch it as the kind package.',
})
export class WorkPackageModel extends RecordModel {
  @Field(() => WorkPackageStatusEnum, { description: 'Where it stands.' })
  status!: WorkPackageStatus;

  @Field(() => String, { nullable: true, description: 'Why it, or a part of it, is not running.' })
  stopReason!: string | null;

  @Field(() => String, {
    nullable: true,
    description: 'Where its finished chunks are committed. Null until it is approved.',
  })
  branch!: string | null;

  @Field(() => Int, { description: 'Counts its edits.' })
  version!: number;

  @Field(() => ID, {
    nullable: true,
    description: 'The requirement that it was planned from. Null when it was imported.',
  })
  requirementId!: string | null;

  @Field(() => PackageSettingsModel, { description: 'Its stops, limits and policies.' })
  settings!: PackageSettingsModel;

  @Field(() => [String], { description: 'The stops that a person has continued from.' })
  passedStops!: string[];

  @Field(() => Boolean, { description: 'Whether a person has paused it.' })
  paused!: boolean;

  @Field(() => PackageAmountsModel, { description: 'The limits in force.' })
  budget!: PackageAmountsModel;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it was completed or cancelled.' })
  archivedAt!: Date | null;
}

@ObjectType({ description: 'A page of work packages.' })
export class WorkPackageConnection extends ConnectionOf(WorkPackageModel) {}

@ObjectType('MessageOutcome', { description: "What became of the operator's message." })
export class MessageOutcomeModel {
  @Field(() => MessageKindEnum, { description: 'How it was taken.' })
  kind!: MessageKind;

  @Field(() => String, { nullable: true, description: 'The chunk that it became, or that covers it.' })
  chunkKey!: string | null;

  @Field(() => String, { description: 'The same, in a sentence.' })
  message!: string;
}
