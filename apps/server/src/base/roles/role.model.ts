import { ArgsType, Field, ID, ObjectType } from '@nestjs/graphql';

@ObjectType('RolePrompt', {
  description: 'What a role is told in a project, as read from its target branch.',
})
export class RolePromptModel {
  @Field(() => String, { description: 'Such as developer or requirements-review.' })
  role!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The file that replaces the built-in prompt, if one does.',
  })
  overrideFile!: string | null;

  @Field(() => [String], { description: "The names of the project's standards." })
  standards!: string[];

  @Field(() => String, { description: 'The prompt, followed by the standards.' })
  instructions!: string;
}

@ArgsType()
export class RolePromptsArgs {
  @Field(() => ID, { description: "The project's id." })
  projectId!: string;

  @Field(() => String, { nullable: true, description: 'Only this role. An unknown name is an error.' })
  role?: string | null;
}
