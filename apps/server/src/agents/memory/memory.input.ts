import type { MemoryFileFormat, MemoryScope, MemorySource } from '@countersign/core';
import { ArgsType, Field, Float, GraphQLISODateTime, ID, InputType, Int } from '@nestjs/graphql';
import { PageArgs } from '../../platform/graphql/paging';
import { MemoryFileFormatEnum, MemoryScopeEnum, MemorySourceEnum } from './memory.model';

@InputType({ isAbstract: true })
abstract class MemoryDetails {
  @Field(() => ID, { nullable: true, description: 'Where it holds. Every scope but USER needs one.' })
  projectId?: string | null;

  @Field(() => Float, { nullable: true, description: 'From 0 to 1. A new memory has 0.9.' })
  confidence?: number | null;

  @Field(() => String, { nullable: true, description: 'Its subject, such as testing.' })
  domain?: string | null;

  @Field(() => GraphQLISODateTime, {
    nullable: true,
    description: 'When it expires. A time that has passed is refused.',
  })
  validUntil?: Date | null;

  @Field(() => String, {
    nullable: true,
    description: 'A name for the facts that contradict each other. It is kept in lower case.',
  })
  conflictGroup?: string | null;

  @Field(() => Int, {
    nullable: true,
    description: 'In a conflict within one scope, the higher wins. A new memory has 0.',
  })
  sourcePriority?: number | null;
}

@InputType({ description: 'A fact to keep.' })
export class RememberInput extends MemoryDetails {
  @Field(() => String, { description: 'The fact. Secrets in it are masked.' })
  text!: string;

  @Field(() => MemoryScopeEnum, { defaultValue: 'PROJECT', description: 'Where it holds.' })
  scope!: MemoryScope;

  @Field(() => MemorySourceEnum, { defaultValue: 'EXPLICIT', description: 'Where it came from.' })
  source!: MemorySource;

  @Field(() => [ID], { nullable: true, description: 'Memories that it refers to.' })
  relatedIds?: string[] | null;
}

@InputType({ description: 'Changes to a memory. What is left out stays, and null clears an optional field.' })
export class CorrectMemoryInput extends MemoryDetails {
  @Field(() => ID, { description: "The memory's id." })
  memoryId!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The version that you saw. STALE when it has changed since.',
  })
  version?: string | null;

  @Field(() => String, { nullable: true, description: 'The fact.' })
  text?: string | null;

  @Field(() => MemoryScopeEnum, { nullable: true, description: 'Where it holds.' })
  scope?: MemoryScope | null;
}

@InputType({ description: 'Names a memory.' })
export class MemoryInput {
  @Field(() => ID, { description: "The memory's id." })
  memoryId!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The version that you saw. STALE when it has changed since.',
  })
  version?: string | null;
}

@InputType({ description: 'Facts to keep together.' })
export class ImportMemoriesInput {
  @Field(() => [RememberInput], { description: 'The rows. A later one is newer.' })
  memories!: RememberInput[];
}

@InputType({ description: 'A file of memories: JSON, JSON Lines or a Markdown bullet list.' })
export class ImportMemoryFileInput {
  @Field(() => String, { description: "The file's name, for its format and for errors." })
  name!: string;

  @Field(() => String, { description: "The file's text." })
  content!: string;

  @Field(() => ID, { nullable: true, description: 'The project of every row that is not of user scope.' })
  projectId?: string | null;

  @Field(() => MemoryScopeEnum, { defaultValue: 'PROJECT', description: 'For rows that name no scope.' })
  scope!: MemoryScope;
}

@InputType({ isAbstract: true })
abstract class MemorySelection {
  @Field(() => [MemoryScopeEnum], { nullable: true, description: 'Only those with one of these scopes.' })
  scopes?: MemoryScope[] | null;

  @Field(() => [MemorySourceEnum], { nullable: true, description: 'Only those from one of these sources.' })
  sources?: MemorySource[] | null;

  @Field(() => String, { nullable: true, description: 'Only those of this domain, in any letter case.' })
  domain?: string | null;
}

@InputType({ description: 'What to look for among the live memories.' })
export class MemorySearchInput extends MemorySelection {
  @Field(() => ID, {
    nullable: true,
    description: 'Where to look. Without one, only user memories are found.',
  })
  projectId?: string | null;

  @Field(() => String, { description: 'Words, or a whole question.' })
  query!: string;

  @Field(() => Float, { nullable: true, description: 'Only those at least this sure.' })
  minConfidence?: number | null;

  @Field(() => Int, { defaultValue: 10, description: 'The most hits to return.' })
  limit!: number;

  @Field(() => Boolean, {
    nullable: true,
    description: 'Look in every project, and at superseded memories too.',
  })
  everywhere?: boolean | null;

  @Field(() => Boolean, {
    nullable: true,
    description: 'The last word may be unfinished, as while one types.',
  })
  unfinished?: boolean | null;
}

@InputType({ description: 'Narrows a list of memories. All parts must match.' })
export class MemoryFilter extends MemorySelection {
  @Field(() => ID, { nullable: true, description: 'Only those that hold in this project.' })
  projectId?: string | null;
}

@ArgsType()
export class MemoriesArgs extends PageArgs {
  @Field(() => MemoryFilter, { nullable: true, description: 'Default: every memory.' })
  filter?: MemoryFilter | null;
}

@ArgsType()
export class MemoryFileArgs {
  @Field(() => MemoryFilter, { nullable: true, description: 'Default: every memory.' })
  filter?: MemoryFilter | null;

  @Field(() => MemoryFileFormatEnum, { defaultValue: 'JSON', description: 'The form of the file.' })
  format!: MemoryFileFormat;
}
