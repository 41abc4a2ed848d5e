import { ArgsType, Field, GraphQLISODateTime, ID, Int, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const OriginKind = graphqlEnum('OriginKind', 'A larger piece of work that a session can be part of.', {
  REQUIREMENT: 'What was wanted.',
  WORK_PACKAGE: 'The approved queue of work for it.',
  CHUNK: 'One item of that queue. Its id is that of its work package.',
  RUN: "The orchestrator's work on one goal.",
});

@ObjectType({ description: 'What a session was part of.' })
export class Origin {
  @Field(() => OriginKind, { description: 'What kind of thing it is.' })
  kind!: keyof typeof OriginKind;

  @Field(() => ID, { description: 'Where to look it up.' })
  id!: string;

  @Field(() => String, { description: 'Its title or goal.' })
  title!: string;
}

@ObjectType({ description: 'An agent that worked in a session.' })
export class Contributor {
  @Field(() => String, { description: 'The role that it filled.' })
  role!: string;

  @Field(() => String, { description: 'Its name in the settings.' })
  agent!: string;

  @Field(() => String, { nullable: true, description: 'The model behind it, where that is known.' })
  model!: string | null;
}

@ObjectType({ description: "A check's last result on a session's tree." })
export class CheckOutcome {
  @Field(() => String, { description: 'Its name.' })
  name!: string;

  @Field(() => String, { description: 'What it ran.' })
  command!: string;

  @Field(() => String, { description: 'A ValidationStatus, such as PASSED.' })
  status!: string;
}

@ObjectType({ description: "A reviewing role's verdict on a tree." })
export class RoleVerdict {
  @Field(() => String, { description: 'Such as qa.' })
  role!: string;

  @Field(() => String, { description: 'PASS or BLOCKED.' })
  verdict!: string;

  @Field(() => String, { description: 'The tree that it covers.' })
  tree!: string;
}

@ObjectType({ description: 'A blocker that a person accepted.' })
class AcceptedBlocker {
  @Field(() => String, { description: "The blocker's code." })
  code!: string;

  @Field(() => String, { description: 'The check or file that it concerned, if any.' })
  subject!: string;

  @Field(() => String, { description: 'Why it was accepted.' })
  reason!: string;
}

@ObjectType({ description: "Where a session's work came from, and who vouched for it." })
export class Provenance {
  @Field(() => [Origin], { description: 'What it was part of, the largest first.' })
  origins!: Origin[];

  @Field(() => [Contributor], { description: 'The agents that worked in it.' })
  agents!: Contributor[];

  @Field(() => [CheckOutcome], { description: 'The checks that ran on its tree.' })
  checks!: CheckOutcome[];

  @Field(() => [RoleVerdict], { description: 'The verdicts on its tree.' })
  verdicts!: RoleVerdict[];

  @Field(() => [AcceptedBlocker], { description: 'What its approval waived.' })
  waivers!: AcceptedBlocker[];

  @Field(() => String, { nullable: true, description: 'Who approved its tree.' })
  approver!: string | null;
}

@ObjectType('Commit', { description: "A commit in a project's history." })
export class CommitModel {
  @Field(() => ID, { description: 'Its git id.' })
  id!: string;

  @Field(() => String, { description: 'The first line of its message.' })
  subject!: string;

  @Field(() => String, { description: "Its author's name." })
  author!: string;

  @Field(() => GraphQLISODateTime, { description: 'When it was written.' })
  authoredAt!: Date;
}

@ObjectType({ description: 'Lines that follow each other and came from one commit.' })
export class BlameBlock {
  @Field(() => Int, { description: 'The number of its first line.' })
  start!: number;

  @Field(() => [String], { description: 'Their text.' })
  lines!: string[];

  @Field(() => String, { description: "The file's name in that commit." })
  originalPath!: string;

  @Field(() => CommitModel, { description: 'The commit that wrote them.' })
  commit!: CommitModel;
}

@ArgsType()
export class FilesArgs {
  @Field(() => String, { defaultValue: '', description: 'Words that the path must hold.' })
  search!: string;
}
