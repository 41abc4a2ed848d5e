import { Field, ObjectType } from '@nestjs/graphql';

@ObjectType('SkillCheck', { description: "What must pass for a skill's step to succeed." })
class SkillCheckModel {
  @Field(() => String, { nullable: true, description: "One of the project's checks." })
  check!: string | null;

  @Field(() => String, { nullable: true, description: 'A shell command, when it names no check.' })
  command!: string | null;
}

@ObjectType('Skill', { description: 'Instructions for one kind of task, from a SKILL.md.' })
class SkillModel {
  @Field(() => String, { description: 'What a step calls it.' })
  name!: string;

  @Field(() => String, { description: 'What it does, and when to use it.' })
  description!: string;

  @Field(() => String, { description: 'The Markdown that the agent follows.' })
  instructions!: string;

  @Field(() => [SkillCheckModel], { description: 'What decides its success.' })
  checks!: SkillCheckModel[];

  @Field(() => String, {
    description: "Its folder: from the project's, or absolute when in the data folder.",
  })
  location!: string;
}

@ObjectType('SkillCatalog', { description: 'The skills of a project.' })
export class SkillCatalogModel {
  @Field(() => [SkillModel], { description: 'Those that can be used.' })
  nodes!: SkillModel[];

  @Field(() => [String], { description: 'For each of the others: its file, the fault and what to do.' })
  problems!: string[];
}
