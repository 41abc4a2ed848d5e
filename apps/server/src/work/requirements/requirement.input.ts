import type { RequirementStatus, RequirementStep } from '@countersign/core';
import { ArgsType, Field, ID, InputType, Int } from '@nestjs/graphql';
import { AttachmentInput } from '../../agents/attachments/attachment.input';
import { ProjectInput } from '../../base/projects/project.model';
import { PageArgs } from '../../platform/graphql/paging';
import { RequirementStatusEnum, RequirementStepEnum } from './requirement.model';

@InputType({ description: 'Narrows a list of requirements. All parts must match.' })
class RequirementFilter {
  @Field(() => ID, { nullable: true, description: "Only this project's." })
  projectId?: string | null;

  @Field(() => [RequirementStatusEnum], {
    nullable: true,
    description: 'Only those with one of these statuses.',
  })
  status?: RequirementStatus[] | null;
}

@ArgsType()
export class RequirementsArgs extends PageArgs {
  @Field(() => RequirementFilter, { nullable: true, description: 'Default: every requirement.' })
  filter?: RequirementFilter | null;
}

@ArgsType()
export class RequirementPromptArgs {
  @Field(() => ID, { description: "The requirement's id." })
  requirementId!: string;

  @Field(() => RequirementStepEnum, { defaultValue: 'REVIEWING', description: 'The step that it is for.' })
  step!: RequirementStep;

  @Field(() => String, {
    nullable: true,
    description: 'From an earlier preview. STALE unless that one still holds.',
  })
  stamp?: string | null;
}

@InputType({ description: 'What a requirement starts from.' })
export class AddRequirementInput extends ProjectInput {
  @Field(() => String, { description: 'An idea, or a pasted document.' })
  source!: string;

  @Field(() => [AttachmentInput], {
    nullable: true,
    description: 'Files for every role that works on it, and on its packages.',
  })
  attachments?: AttachmentInput[] | null;
}

@InputType({ description: 'Names a requirement.' })
export class RequirementInput {
  @Field(() => ID, { description: "The requirement's id." })
  requirementId!: string;
}

@InputType({ description: 'A whole draft, as fields.' })
class RequirementDraftInput {
  @Field(() => String, { description: 'A few words.' })
  title!: string;

  @Field(() => String, { description: 'What is wanted, and why.' })
  goal!: string;

  @Field(() => [String], { description: 'Whom it is for. At least one.' })
  users!: string[];

  @Field(() => [String], { description: 'What it includes. At least one.' })
  scope!: string[];

  @Field(() => [String], { defaultValue: [], description: 'What it leaves out.' })
  outOfScope!: string[];

  @Field(() => [String], { description: 'Its acceptance criteria. At least one.' })
  acceptance!: string[];

  @Field(() => [String], { description: 'How the result will be checked. At least one.' })
  validation!: string[];

  @Field(() => [String], { defaultValue: [], description: 'Undecided points.' })
  openQuestions!: string[];
}

@InputType({ description: 'A change to a requirement. Give exactly one of draft, text and request.' })
export class ChangeRequirementInput extends RequirementInput {
  @Field(() => RequirementDraftInput, { nullable: true, description: 'The next version, as fields.' })
  draft?: RequirementDraftInput | null;

  @Field(() => String, { nullable: true, description: 'The next version, as YAML or JSON.' })
  text?: string | null;

  @Field(() => String, { nullable: true, description: 'What Intake should change.' })
  request?: string | null;

  @Field(() => Int, {
    nullable: true,
    description: 'The version that you saw. STALE unless it is the latest.',
  })
  version?: number | null;
}

@InputType({ description: 'One exact version of a requirement.' })
export class ApproveRequirementInput extends RequirementInput {
  @Field(() => Int, { description: 'The version that you read. STALE unless it is the latest.' })
  version!: number;
}

@InputType({ description: 'A request for a new plan.' })
export class PlanRequirementInput extends RequirementInput {
  @Field(() => String, { nullable: true, description: 'What the Chunk Planner should do differently.' })
  guidance?: string | null;
}
