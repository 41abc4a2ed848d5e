import type { ChangedFile } from '@countersign/workspace';
import { ArgsType, Field, ID, Int, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import { ContentEncoding } from '../checkpoints/change.model';

const FileStatus = graphqlEnum<ChangedFile['status']>('FileStatus', 'What happened to a file.', {
  ADDED: 'It is new.',
  MODIFIED: 'Its content or mode changed.',
  DELETED: 'It is gone.',
  RENAMED: 'It moved, and may have changed too.',
});

@ObjectType('ChangedFile', { description: 'One file of a diff.' })
class ChangedFileModel {
  @Field(() => String, { description: "From the repository's root." })
  path!: string;

  @Field(() => String, { nullable: true, description: 'Where a renamed file was.' })
  oldPath!: string | null;

  @Field(() => FileStatus, { description: 'What happened to it.' })
  status!: ChangedFile['status'];

  @Field(() => Int, { description: 'Lines added.' })
  additions!: number;

  @Field(() => Int, { description: 'Lines removed.' })
  deletions!: number;

  @Field(() => Boolean, { description: 'A binary file has no hunks.' })
  binary!: boolean;

  @Field(() => String, { nullable: true, description: 'Its git mode before.' })
  oldMode!: string | null;

  @Field(() => String, { nullable: true, description: 'Its git mode after.' })
  newMode!: string | null;

  @Field(() => String, { nullable: true, description: 'Its git blob id before.' })
  oldBlob!: string | null;

  @Field(() => String, { nullable: true, description: 'Its git blob id after.' })
  newBlob!: string | null;
}

@ObjectType('Diff', { description: 'What differs between two trees.' })
export class DiffModel {
  @Field(() => String, { description: 'The older tree.' })
  fromTree!: string;

  @Field(() => String, { description: 'The newer tree.' })
  toTree!: string;

  @Field(() => Int, { description: 'Lines added in all.' })
  additions!: number;

  @Field(() => Int, { description: 'Lines removed in all.' })
  deletions!: number;

  @Field(() => [ChangedFileModel], { description: 'The files that differ.' })
  files!: ChangedFile[];
}

@ObjectType('Hunk', { description: 'Changed lines that stand together, with their context.' })
class HunkModel {
  @Field(() => Int, { description: 'Its first line in the old file.' })
  oldStart!: number;

  @Field(() => Int, { description: 'Its first line in the new file.' })
  newStart!: number;

  @Field(() => String, { description: 'The function or section that it is in.' })
  heading!: string;

  @Field(() => [String], { description: 'Each begins with a space, +, - or a backslash.' })
  lines!: string[];
}

@ObjectType('FileHunks', { description: 'The changed lines of one file.' })
export class FileHunksModel {
  @Field(() => String, { description: "From the repository's root." })
  path!: string;

  @Field(() => [HunkModel], { description: 'From the top of the file down.' })
  hunks!: HunkModel[];

  @Field(() => Boolean, { description: "The file's diff was too large and is cut short." })
  truncated!: boolean;
}

@ObjectType('FileVersion', { description: 'A file as a checkpoint holds it.' })
export class FileVersionModel {
  @Field(() => String, { description: "From the repository's root." })
  path!: string;

  @Field(() => String, { description: 'Its git blob id.' })
  blob!: string;

  @Field(() => Int, { description: 'In bytes.' })
  size!: number;

  @Field(() => ContentEncoding, { description: 'How content is written.' })
  encoding!: keyof typeof ContentEncoding;

  @Field(() => String, { description: 'Its exact bytes.' })
  content!: string;
}

@ArgsType()
export class DiffArgs {
  @Field(() => ID, { nullable: true, description: 'A checkpoint. Default: the base of the other one.' })
  from?: string | null;

  @Field(() => ID, { nullable: true, description: 'A checkpoint. Default: the latest.' })
  to?: string | null;

  @Field(() => Boolean, {
    nullable: true,
    description: 'Leave out what merges of the target brought in after `from`.',
  })
  withoutMerges?: boolean | null;
}

@ArgsType()
export class HunksArgs {
  @Field(() => [String], { description: 'Paths of files of this diff.' })
  paths!: string[];

  @Field(() => Int, { defaultValue: 3, description: 'Unchanged lines to give around each change.' })
  context!: number;
}

@ArgsType()
export class FileArgs {
  @Field(() => String, { description: "From the repository's root." })
  path!: string;

  @Field(() => ID, { nullable: true, description: 'Default: the latest checkpoint.' })
  checkpointId?: string | null;
}
