import type { CheckpointKind } from '@countersign/core';
import { Field, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { SessionInput } from '../../base/sessions/session.input';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const CheckpointKindEnum = graphqlEnum<CheckpointKind>('CheckpointKind', 'What made a checkpoint.', {
  START: 'The target branch, as the session found it.',
  CHANGES: 'A batch of changes.',
  WORKSPACE: 'Work that was written straight into the workspace.',
  RESTORE: 'A return to an earlier checkpoint.',
  MERGE: 'A merge of the target branch.',
  HOOKS: "Edits by the repository's commit hooks.",
  UNDO: 'The reverse of a session that had landed.',
});

@ObjectType('Checkpoint', {
  description: 'A commit of the workspace on a private ref. Checkpoints are the backups.',
})
export class CheckpointModel extends RecordModel {
  @Field(() => Int, { description: 'Its place in the session, from 1.' })
  number!: number;

  @Field(() => CheckpointKindEnum, { description: 'What made it.' })
  kind!: CheckpointKind;

  @Field(() => String, { description: 'What it holds, in a line.' })
  description!: string;

  @Field(() => String, { description: "Its commit in Countersign's store." })
  commit!: string;

  @Field(() => String, { description: 'Its git tree.' })
  tree!: string;

  @Field(() => String, { description: 'The commit of the target branch that it builds on.' })
  baseCommit!: string;
}

@InputType({ description: 'A checkpoint to return to.' })
export class RestoreCheckpointInput extends SessionInput {
  @Field(() => ID, { description: "One of the session's checkpoints." })
  checkpointId!: string;
}
