import type { QuestionKind, QuestionStatus, QuestionTopic } from '@countersign/core';
import { ArgsType, Field, GraphQLISODateTime, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { ConnectionOf, PageArgs } from '../../platform/graphql/paging';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const QuestionStatusEnum = graphqlEnum<QuestionStatus>('QuestionStatus', 'Where a question stands.', {
  OPEN: 'It waits for a person.',
  ANSWERED: 'The first valid answer closed it.',
  EXPIRED: 'No one answered in time.',
  WITHDRAWN: 'What it asked about has changed.',
});

const QuestionKindEnum = graphqlEnum<QuestionKind>('QuestionKind', 'What a question asks for.', {
  APPROVAL: 'A yes or no to work that is shown. Its options are approve and reject.',
  PERMISSION: 'Leave for an agent to do something.',
  CLARIFICATION: 'Information that is missing.',
  DECISION: 'A choice of how to go on.',
});

@ObjectType('QuestionTopic', { description: 'What the questions of one topic have in common.' })
export class TopicModel {
  @Field(() => String, { description: 'The topic in a few words.' })
  label!: string;

  @Field(() => Boolean, { description: "Whether approving lands the question's session." })
  lands!: boolean;
}

@ObjectType('Question', { description: 'Anything that waits for a person.' })
export class QuestionModel extends RecordModel {
  @Field(() => QuestionKindEnum, { description: 'What it asks for.' })
  kind!: QuestionKind;

  @Field(() => String, { description: 'What it is about, such as landing.' })
  topic!: QuestionTopic;

  @Field(() => ID, { nullable: true, description: 'The run that waits for it.' })
  runId!: string | null;

  @Field(() => ID, { nullable: true, description: 'The work package that it belongs to.' })
  workPackageId!: string | null;

  @Field(() => String, { description: 'The question.' })
  text!: string;

  @Field(() => String, { nullable: true, description: 'What to know before answering, as plain text.' })
  details!: string | null;

  @Field(() => [String], { description: 'The answers to choose from.' })
  options!: string[];

  @Field(() => Boolean, { description: 'Whether any text is an answer.' })
  freeText!: boolean;

  @Field(() => [String], {
    description: 'The options that need a comment, such as an approval that waives blockers.',
  })
  needsComment!: string[];

  @Field(() => QuestionStatusEnum, { description: 'Where it stands.' })
  status!: QuestionStatus;

  @Field(() => String, { nullable: true, description: 'The answer that won.' })
  answer!: string | null;

  @Field(() => String, { nullable: true, description: 'What came with the answer.' })
  comment!: string | null;

  @Field(() => String, { nullable: true, description: 'Who answered.' })
  answeredBy!: string | null;

  @Field(() => String, { nullable: true, description: 'Why it was withdrawn.' })
  withdrawnBecause!: string | null;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it stopped waiting.' })
  closedAt!: Date | null;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'No answer counts after this.' })
  expiresAt!: Date | null;
}

@ObjectType({ description: 'A page of questions.' })
export class QuestionConnection extends ConnectionOf(QuestionModel) {
  @Field(() => Int, { description: 'How many match the filter, on all pages.' })
  totalCount!: number;
}

@InputType({ description: 'Narrows a list of questions. All parts must match.' })
export class QuestionFilter {
  @Field(() => [QuestionStatusEnum], {
    nullable: true,
    description: 'Only those with one of these statuses.',
  })
  status?: QuestionStatus[] | null;

  @Field(() => ID, { nullable: true, description: "Only this session's." })
  sessionId?: string | null;

  @Field(() => ID, { nullable: true, description: "Only this run's." })
  runId?: string | null;

  @Field(() => ID, { nullable: true, description: "Only this work package's." })
  workPackageId?: string | null;
}

@ArgsType()
export class QuestionsArgs extends PageArgs {
  @Field(() => QuestionFilter, { nullable: true, description: 'Default: every question.' })
  filter?: QuestionFilter | null;
}

@InputType({ description: 'An answer to a question.' })
export class AnswerQuestionInput {
  @Field(() => ID, { description: "The question's id." })
  questionId!: string;

  @Field(() => String, { description: 'One of its options, or any text where it takes that.' })
  answer!: string;

  @Field(() => String, { nullable: true, description: 'A reason, or feedback. It stays on record.' })
  comment?: string | null;
}
