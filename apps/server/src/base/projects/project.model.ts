import { Field, ID, InputType, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const RulesSource = graphqlEnum('RulesSource', "Where a project's rules come from.", {
  FILE: 'countersign.yml on the target branch.',
  DETECTED: "The project's own files, such as package.json.",
});

@ObjectType('Project', { description: 'A git repository, or one folder of it, with a target branch.' })
export class ProjectModel extends RecordModel {
  @Field(() => String, { description: "Its folder's name." })
  name!: string;

  @Field(() => String, { description: 'Its folder, or its git URL.' })
  path!: string;

  @Field(() => String, { description: 'The branch that sessions start from and land on.' })
  targetBranch!: string;
}

@ObjectType('Check', { description: 'A configured command that judges a change.' })
export class CheckModel {
  @Field(() => String, { description: 'Its name in the rules.' })
  name!: string;

  @Field(() => String, { description: 'What it runs.' })
  command!: string;
}

@ObjectType('ProjectRules', { description: 'The rules in force, as read from the target branch.' })
export class ProjectRulesModel {
  @Field(() => RulesSource, { description: 'Where they come from.' })
  source!: keyof typeof RulesSource;

  @Field(() => String, { nullable: true, description: 'The command that prepares a checkout.' })
  setup!: string | null;

  @Field(() => [CheckModel], { description: 'Every check.' })
  checks!: CheckModel[];

  @Field(() => String, { nullable: true, description: 'Why the rules cannot be read.' })
  error!: string | null;

  @Field(() => String, {
    nullable: true,
    description: "Set when the user's own countersign.yml is not in force.",
  })
  notice!: string | null;
}

@InputType({ description: 'A folder or a remote to work on.' })
export class AddProjectInput {
  @Field(() => String, {
    description:
      'The absolute path of a repository, or of a folder in one. Or a git URL, with `#FOLDER` for a folder in it.',
  })
  path!: string;

  @Field(() => String, {
    nullable: true,
    description: 'Default: the branch that is checked out, or a remote’s default branch.',
  })
  targetBranch?: string | null;
}

@InputType({ description: 'Names a project.' })
export class ProjectInput {
  @Field(() => ID, { description: "The project's id." })
  projectId!: string;
}

@InputType({ description: 'Another target branch for a project.' })
export class SetTargetBranchInput extends ProjectInput {
  @Field(() => String, { description: 'A branch that exists.' })
  targetBranch!: string;
}
