import { Field, ObjectType } from '@nestjs/graphql';

@ObjectType('WorkSummary', { description: 'A summary under its six headings.' })
export class WorkSummaryModel {
  @Field(() => [String], { description: 'What was done.' })
  details!: string[];

  @Field(() => [String], { description: 'What is shown to work.' })
  good!: string[];

  @Field(() => [String], { description: 'Faults that remain.' })
  bad!: string[];

  @Field(() => [String], { description: 'Shortcuts and waivers.' })
  ugly!: string[];

  @Field(() => [String], { description: 'The results of the checks and of QA.' })
  validation!: string[];

  @Field(() => [String], { description: 'What happens now.' })
  next!: string[];
}

@ObjectType('Handoff', { description: 'What someone who picks up a package needs to know.' })
export class HandoffModel {
  @Field(() => String, { description: 'Where it stands, in a sentence or two.' })
  state!: string;

  @Field(() => [String], { description: 'What is in the way.' })
  blockers!: string[];

  @Field(() => String, { description: 'What to do now.' })
  recommendedAction!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The exact command for that. Null when nothing is left to do.',
  })
  command!: string | null;

  @Field(() => Boolean, { description: 'Whether a person must approve or decide.' })
  needsApproval!: boolean;
}

@ObjectType('BundleFile', { description: 'A file of an export bundle.' })
export class BundleFileModel {
  @Field(() => String, { description: 'Relative to the bundle.' })
  path!: string;

  @Field(() => String, { description: 'Its text.' })
  content!: string;
}
