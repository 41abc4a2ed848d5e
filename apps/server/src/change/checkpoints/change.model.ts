import type { FileChange } from '@countersign/core';
import { Field, ID, InputType, ObjectType } from '@nestjs/graphql';
import { SessionInput } from '../../base/sessions/session.input';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const FileChangeType = graphqlEnum<FileChange['type']>('FileChangeType', 'What a change does.', {
  CREATE: 'Makes a file that does not exist.',
  UPDATE: 'Replaces a whole file, or text in it.',
  APPEND: 'Adds to the end of a file.',
  DELETE: 'Removes a file or a folder.',
  RENAME: 'Moves a file or a folder.',
  PATCH: 'Applies a unified or git diff.',
});

export const ContentEncoding = graphqlEnum('ContentEncoding', 'How bytes are written as text.', {
  UTF8: 'As they are.',
  BASE64: 'In base64, for bytes that are not UTF-8 text.',
});

@InputType({ description: 'One change. Bytes that it does not edit stay as they are.' })
class FileChangeInput {
  @Field(() => FileChangeType, { description: 'What it does.' })
  type!: FileChange['type'];

  @Field(() => String, {
    nullable: true,
    description: 'From the project folder. A PATCH names its own paths.',
  })
  path?: string | null;

  @Field(() => String, { nullable: true, description: 'The whole file, the text to append, or the diff.' })
  content?: string | null;

  @Field(() => ContentEncoding, { defaultValue: 'UTF8', description: 'How content is written.' })
  encoding!: keyof typeof ContentEncoding;

  @Field(() => String, {
    nullable: true,
    description: 'For UPDATE without content: text that occurs exactly once.',
  })
  search?: string | null;

  @Field(() => String, { nullable: true, description: 'What takes the place of search, literally.' })
  replace?: string | null;

  @Field(() => Boolean, { defaultValue: false, description: 'Lets search match more than once.' })
  replaceAll!: boolean;

  @Field(() => String, { nullable: true, description: 'For RENAME: where it goes.' })
  to?: string | null;

  @Field(() => Boolean, { defaultValue: false, description: 'Lets DELETE remove a folder.' })
  recursive!: boolean;

  @Field(() => Boolean, {
    nullable: true,
    description: 'Sets or clears the executable bit. Default: leave it.',
  })
  executable?: boolean | null;

  @Field(() => String, {
    nullable: true,
    description: 'Fails with CONFLICT if the file has another git blob id by now.',
  })
  expectedBlob?: string | null;
}

@InputType({ description: 'A batch of changes.' })
export class ApplyChangesInput extends SessionInput {
  @Field(() => [FileChangeInput], { description: 'In order; each sees the result of those before it.' })
  changes!: FileChange[];

  @Field(() => String, { nullable: true, description: 'What the batch is for.' })
  description?: string | null;
}

@ObjectType('RecordedChange', { description: 'One change of a batch, without its content.' })
class RecordedChangeModel {
  @Field(() => FileChangeType, { description: 'What it does.' })
  type!: FileChange['type'];

  @Field(() => String, { nullable: true, description: 'The file.' })
  path?: string | null;

  @Field(() => String, { nullable: true, description: 'The new path of a renamed file.' })
  to?: string | null;
}

@ObjectType('ChangeBatch', { description: 'A batch of changes that was applied or refused.' })
export class ChangeBatchModel extends RecordModel {
  @Field(() => String, { nullable: true, description: 'What it was for.' })
  description!: string | null;

  @Field(() => [RecordedChangeModel], { description: 'Its changes.' })
  changes!: RecordedChangeModel[];

  @Field(() => ID, { nullable: true, description: 'The checkpoint that it made.' })
  checkpointId!: string | null;

  @Field(() => String, { nullable: true, description: 'Why it was refused.' })
  error!: string | null;
}
