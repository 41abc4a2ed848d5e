import type { MemoryFileFormat, MemoryScope, MemorySource } from '@countersign/core';
import { Field, Float, GraphQLISODateTime, ID, Int, ObjectType } from '@nestjs/graphql';
import { ConnectionOf } from '../../platform/graphql/paging';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import type { MemoryUseKind } from './memory.entity';

export const MemoryScopeEnum = graphqlEnum<MemoryScope>(
  'MemoryScope',
  'Where a memory holds, from the widest to the narrowest.',
  {
    USER: 'In every project.',
    REPOSITORY: 'In the projects of one repository.',
    PROJECT: 'In one project.',
    DOMAIN: 'In one project, about one subject.',
    SKILL: 'In one project, about one way of working.',
    EXECUTION: 'In one project, about one piece of work.',
  },
);

export const MemorySourceEnum = graphqlEnum<MemorySource>(
  'MemorySource',
  'Where a memory came from, from the most trusted to the least.',
  {
    EXPLICIT: 'A person said it, or promoted it.',
    IMPORTED: 'It came from a file.',
    OBSERVED: 'Countersign drew it from an outcome.',
    INFERRED: 'An agent proposed it.',
  },
);

export const MemoryFileFormatEnum = graphqlEnum<MemoryFileFormat>(
  'MemoryFileFormat',
  'A form of a file of memories.',
  {
    JSON: 'A list, with every field.',
    JSONL: 'A line for each, with every field.',
    MARKDOWN: 'A bullet for each, with only the text.',
  },
);

const MemoryUseEnum = graphqlEnum<MemoryUseKind>('MemoryUse', 'What a session had to do with a memory.', {
  CAPTURED: 'The memory arose in the session.',
  GIVEN: "One of the session's prompts held it.",
});

@ObjectType('Memory', { description: 'A fact that is kept for later prompts.' })
export class MemoryModel extends RecordModel {
  @Field(() => String, { description: 'The fact, redacted.' })
  text!: string;

  @Field(() => MemoryScopeEnum, { description: 'Where it holds.' })
  scope!: MemoryScope;

  @Field(() => MemorySourceEnum, { description: 'Where it came from.' })
  source!: MemorySource;

  @Field(() => Float, { description: 'How sure it is, from 0 to 1.' })
  confidence!: number;

  @Field(() => ID, { nullable: true, description: 'The project in which it was said. Null for user scope.' })
  projectId!: string | null;

  @Field(() => String, { nullable: true, description: 'Its subject, such as testing.' })
  domain!: string | null;

  @Field(() => GraphQLISODateTime, { nullable: true, description: 'When it expires.' })
  validUntil!: Date | null;

  @Field(() => String, {
    nullable: true,
    description: 'Of the memories that share it, one is live in a project.',
  })
  conflictGroup!: string | null;

  @Field(() => Int, { description: 'In a conflict within one scope, the higher wins.' })
  sourcePriority!: number;

  @Field(() => [ID], { description: 'The memories that it refers to.' })
  relatedIds!: string[];
}

@ObjectType({ description: 'A page of memories.' })
export class MemoryConnection extends ConnectionOf(MemoryModel) {}

@ObjectType('MemoryHit', { description: 'A memory that a search found.' })
export class MemoryHitModel {
  @Field(() => MemoryModel, { description: 'The memory.' })
  memory!: MemoryModel;

  @Field(() => Float, { description: 'Higher is more relevant. It compares only within one search.' })
  score!: number;
}

@ObjectType('MemoryImport', { description: 'What a file brought.' })
export class MemoryImportModel {
  @Field(() => Int, { description: 'Rows that became new memories.' })
  added!: number;

  @Field(() => Int, { description: 'Rows that repeated a known fact.' })
  known!: number;
}

@ObjectType('MemoryAudit', { description: 'What a deletion removed, as counted while it did so.' })
export class MemoryAuditModel {
  @Field(() => [ID], { description: 'The memories that are gone.' })
  memoryIds!: string[];

  @Field(() => Int, { description: 'References that other memories held to them.' })
  references!: number;

  @Field(() => Int, { description: 'Links from sessions that captured them or were given them.' })
  sessionLinks!: number;

  @Field(() => Int, { description: 'Journal entries that quoted them, and were erased.' })
  journalEntries!: number;

  @Field(() => Int, {
    description: "Stored copies of agents' search results from which their text was erased.",
  })
  toolResults!: number;

  @Field(() => Int, { description: 'Their stored embeddings.' })
  embeddings!: number;

  @Field(() => [MemoryModel], { description: 'Memories that they superseded, and that are live again.' })
  revived!: MemoryModel[];
}

@ObjectType('SessionMemory', { description: 'A memory that a session captured or was given.' })
export class SessionMemoryModel {
  @Field(() => MemoryModel, { description: 'The memory, as it is now.' })
  memory!: MemoryModel;

  @Field(() => MemoryUseEnum, { description: 'What the session had to do with it.' })
  kind!: MemoryUseKind;

  @Field(() => [String], { description: 'The roles whose prompts held it.' })
  roles!: string[];

  @Field(() => GraphQLISODateTime, {
    nullable: true,
    description: 'Set when its text has been corrected since, so that the session knew other words.',
  })
  correctedAt!: Date | null;
}
