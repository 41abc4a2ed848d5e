import type { SessionStatus } from '@countersign/core';
import { Field, GraphQLISODateTime, ObjectType } from '@nestjs/graphql';
import { ConnectionOf } from '../../platform/graphql/paging';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum, Json } from '../../platform/graphql/schema-kit';
import type { NoteLevel, PlanStepKind } from './session.entity';

export const SessionStatusEnum = graphqlEnum<SessionStatus>('SessionStatus', 'Where a session stands.', {
  OPEN: 'Work and review go on.',
  LANDING: "It is in its target branch's landing queue, or waits for its pull request to be merged.",
  LANDED: 'Its commit is on the target branch.',
  COMPLETED:
    'It ended without landing. Its checks passed, and its work rests on the branch countersign/<short id>.',
  FAILED: 'It ended without success. Its checkpoints are kept.',
  CANCELLED: 'It was cancelled or rejected. Its checkpoints are kept.',
  REVERTED: 'It landed and was undone later.',
});

export const NoteLevelEnum = graphqlEnum<NoteLevel>('NoteLevel', 'How much a note matters.', {
  INFO: 'For the record.',
  WARNING: 'A reviewer should read it.',
  ERROR: 'Something went wrong.',
});

@ObjectType('Session', { description: 'One change, from prompt to landing.' })
export class SessionModel extends RecordModel {
  @Field(() => String, { description: 'What was asked for.' })
  prompt!: string;

  @Field(() => String, {
    nullable: true,
    description: 'More about the change. It becomes the body of the commit.',
  })
  description!: string | null;

  @Field(() => String, { nullable: true, description: 'Such as fix. A profile can attach checks to it.' })
  changeType!: string | null;

  @Field(() => Json, { nullable: true, description: 'Whatever its starter attached.' })
  metadata!: unknown;

  @Field(() => SessionStatusEnum, { description: 'Where it stands.' })
  status!: SessionStatus;

  @Field(() => String, { description: 'Who started it.' })
  startedBy!: string;

  @Field(() => String, { nullable: true, description: 'What is at work in it, such as a run.' })
  driver!: string | null;

  @Field(() => String, { description: 'The branch that it lands on.' })
  targetBranch!: string;

  @Field(() => String, { description: "The latest checkpoint's git tree." })
  tree!: string;

  @Field(() => String, { description: 'The commit of the target branch that the work builds on.' })
  baseCommit!: string;

  @Field(() => String, {
    description: "The message that it lands with, before the session's trailer is added.",
  })
  commitMessage!: string;

  @Field(() => String, { nullable: true, description: 'The commit that it landed as.' })
  landedCommit!: string | null;

  @Field(() => String, { nullable: true, description: 'The branch that its work was put on, if any.' })
  branch!: string | null;

  @Field(() => Json, {
    nullable: true,
    description: 'Set when it ends: the summary given, or else the narrative.',
  })
  summary!: unknown;

  @Field(() => GraphQLISODateTime, { description: 'When its status or its files last changed.' })
  updatedAt!: Date;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it ended.' })
  endedAt!: Date | null;

  @Field(() => GraphQLISODateTime, {
    nullable: true,
    description: 'When its content was erased. It is then in no list, and shows only how it ended.',
  })
  deletedAt!: Date | null;
}

@ObjectType({ description: 'A page of sessions.' })
export class SessionConnection extends ConnectionOf(SessionModel) {}

const PlanStepKindEnum = graphqlEnum<PlanStepKind>('PlanStepKind', 'How a step came into the plan.', {
  PLANNED: 'Someone recorded it.',
  AD_HOC: "An agent's change arrived with no plan step. The details give the reason.",
});

@ObjectType('PlanStep', { description: 'Something that the session set out to do.' })
export class PlanStepModel extends RecordModel {
  @Field(() => PlanStepKindEnum, { description: 'How it came into the plan.' })
  kind!: PlanStepKind;

  @Field(() => String, { description: 'The step, in a line.' })
  title!: string;

  @Field(() => String, { nullable: true, description: 'More about it.' })
  details!: string | null;
}

@ObjectType('Note', { description: 'A remark on a session.' })
export class NoteModel extends RecordModel {
  @Field(() => NoteLevelEnum, { description: 'How much it matters.' })
  level!: NoteLevel;

  @Field(() => String, { description: 'The remark.' })
  message!: string;

  @Field(() => String, { description: 'Who made it.' })
  author!: string;
}
