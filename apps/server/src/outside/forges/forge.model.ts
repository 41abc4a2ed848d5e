import type { ForgeCheckState, PullRequestState } from '@countersign/core';
import { Field, InputType, Int, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const PullRequestStateEnum = graphqlEnum<PullRequestState>('PullRequestState', 'How a pull request stands.', {
  OPEN: 'It is neither merged nor closed.',
  MERGED: 'The forge has merged it.',
  CLOSED: 'It was closed without a merge.',
});

const ForgeCheckStateEnum = graphqlEnum<ForgeCheckState>(
  'ForgeCheckState',
  "How one of a forge's checks stands.",
  {
    PENDING: 'It is running, or has yet to report.',
    PASSED: 'It passed, or was skipped.',
    FAILED: 'It did not pass.',
  },
);

@ObjectType('ForgeCheck', { description: "One of the forge's own checks on a pull request's head." })
class ForgeCheckModel {
  @Field(() => String, { description: 'Its name.' })
  name!: string;

  @Field(() => ForgeCheckStateEnum, { description: 'How it stands.' })
  state!: ForgeCheckState;

  @Field(() => String, { nullable: true, description: 'Its page.' })
  url!: string | null;

  @Field(() => Boolean, { description: "Whether the branch's protection requires it." })
  required!: boolean;
}

@ObjectType('PullRequest', { description: "A session's pull request, as the forge last showed it." })
export class PullRequestModel {
  @Field(() => String, { description: 'Its page.' })
  url!: string;

  @Field(() => Int, { description: 'Its number.' })
  number!: number;

  @Field(() => PullRequestStateEnum, { description: 'How it stands.' })
  state!: PullRequestState;

  @Field(() => String, { description: 'The branch that it comes from.' })
  branch!: string;

  @Field(() => String, { nullable: true, description: "That branch's last known commit." })
  headCommit!: string | null;

  @Field(() => String, { nullable: true, description: 'What it waits for, while the session is landing.' })
  waitsFor!: string | null;

  @Field(() => [ForgeCheckModel], { description: "The forge's checks." })
  checks!: ForgeCheckModel[];

  @Field(() => Int, { description: 'How many approving reviews it needs, where the forge tells.' })
  requiredApprovals!: number;

  @Field(() => [String], { description: 'Who has approved it on the forge.' })
  approvedBy!: string[];

  @Field(() => [String], { description: 'Who has requested changes on the forge.' })
  changesRequestedBy!: string[];

  @Field(() => String, {
    nullable: true,
    description: 'Set when something unchecked was merged: what, and why.',
  })
  unchecked!: string | null;

  @Field(() => String, { nullable: true, description: 'Why the last look at the forge failed.' })
  problem!: string | null;
}

@ObjectType('ProjectForge', { description: "The forge that a project's remote is on." })
export class ProjectForgeModel {
  @Field(() => Boolean, {
    description: "Whether config.yml has it. If not, the rest is read off the remote's URL.",
  })
  isSetUp!: boolean;

  @Field(() => String, { nullable: true, description: 'github, gitlab or gitea, where that is known.' })
  kind!: string | null;

  @Field(() => String, { description: 'Its home page.' })
  url!: string;
}

@ObjectType('ForgeTest', { description: 'What a forge of config.yml said to its token.' })
export class ForgeTestModel {
  @Field(() => String, { description: 'Its name in config.yml.' })
  name!: string;

  @Field(() => String, { description: 'Its home page.' })
  url!: string;

  @Field(() => Boolean, { description: 'Whether it took the token.' })
  ok!: boolean;

  @Field(() => String, { description: 'Whose token it is, or what to do.' })
  message!: string;
}

@InputType({ description: 'A forge to add to config.yml.' })
export class AddForgeInput {
  @Field(() => String, { description: 'github, gitlab or gitea. Forgejo is gitea.' })
  kind!: string;

  @Field(() => String, { description: 'Its home page. Its host becomes its name.' })
  url!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The variable that holds its token. Default: that of gh or glab.',
  })
  tokenEnv?: string | null;
}
