import type { WorkPackageStatus } from '@countersign/core';
import { ArgsType, Field, ID, InputType, Int } from '@nestjs/graphql';
import { ProjectInput } from '../../base/projects/project.model';
import { PageArgs } from '../../platform/graphql/paging';
import { WorkPackageStatusEnum } from './work-package.model';

@InputType({ description: 'Names a work package.' })
export class WorkPackageInput {
  @Field(() => ID, { description: "The package's id." })
  workPackageId!: string;

  @Field(() => Int, {
    nullable: true,
    description: 'The version that you saw. STALE when it has been edited since.',
  })
  version?: number | null;
}

@InputType({ description: 'A work package that a person wrote.' })
export class ImportWorkPackageInput extends ProjectInput {
  @Field(() => String, { description: 'YAML or JSON.' })
  text!: string;
}

@InputType({ description: "A package's new definition." })
export class EditWorkPackageInput extends WorkPackageInput {
  @Field(() => String, {
    description: 'All of it, as YAML or JSON. Chunks that have begun must be as they were.',
  })
  text!: string;
}

@InputType({ description: 'A chunk for the backlog.' })
export class AddChunkInput {
  @Field(() => ID, { description: "The package's id." })
  workPackageId!: string;

  @Field(() => String, { description: 'The chunk, as YAML or JSON.' })
  text!: string;

  @Field(() => String, { nullable: true, description: 'Makes it an emergency chunk, and stays on record.' })
  emergencyReason?: string | null;
}

@InputType({ description: 'Smaller chunks in place of one that is blocked or in the backlog.' })
export class SplitChunkInput extends WorkPackageInput {
  @Field(() => String, { description: 'The chunk to split.' })
  chunkKey!: string;

  @Field(() => String, { description: 'A list of at least two chunks, as YAML or JSON.' })
  text!: string;
}

@InputType({ description: 'What the operator says while a package runs.' })
export class MessageWorkPackageInput extends WorkPackageInput {
  @Field(() => String, { description: 'A request, a reminder, or "commit this".' })
  text!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The chunk that it is about. Default: those that are at work.',
  })
  chunkKey?: string | null;
}

@InputType({ description: 'A debt to make a chunk of.' })
export class ScheduleDebtInput {
  @Field(() => ID, { description: 'The package that gets the chunk.' })
  workPackageId!: string;

  @Field(() => ID, { description: "The debt's id." })
  debtId!: string;
}

@InputType({ description: 'Narrows a list of work packages. All parts must match.' })
export class WorkPackageFilter {
  @Field(() => ID, { nullable: true, description: "Only this project's." })
  projectId?: string | null;

  @Field(() => [WorkPackageStatusEnum], {
    nullable: true,
    description: 'Only those with one of these statuses.',
  })
  status?: WorkPackageStatus[] | null;
}

@ArgsType()
export class WorkPackagesArgs extends PageArgs {
  @Field(() => WorkPackageFilter, { nullable: true, description: 'Default: every package.' })
  filter?: WorkPackageFilter | null;
}
