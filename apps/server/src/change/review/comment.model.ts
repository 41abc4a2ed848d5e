import { Field, ID, InputType, Int, ObjectType } from '@nestjs/graphql';
import { SessionInput } from '../../base/sessions/session.input';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';
import { DiffModel } from '../diffs/diff.model';
import type { DiffSide } from './comment.entity';

const DiffSideEnum = graphqlEnum<DiffSide>('DiffSide', 'One side of a diff.', {
  OLD: 'The files before the change.',
  NEW: 'The files after it.',
});

@ObjectType('LineComment', { description: "A person's remark on one line of a session's diff." })
export class CommentModel extends RecordModel {
  @Field(() => DiffSideEnum, { description: 'The side that it was written on.' })
  side!: DiffSide;

  @Field(() => String, { description: 'The tree on that side.' })
  tree!: string;

  @Field(() => String, { description: "The file in that tree, from the repository's root." })
  path!: string;

  @Field(() => Int, { description: 'The line in that file, from 1.' })
  line!: number;

  @Field(() => String, { description: 'What the line said, redacted, and cut if it is long.' })
  lineText!: string;

  @Field(() => String, { description: 'The remark.' })
  body!: string;

  @Field(() => String, { description: 'Who wrote it.' })
  author!: string;

  @Field(() => ID, { nullable: true, description: 'The review that collected it. Null while it is pending.' })
  reviewId!: string | null;
}

@ObjectType('PlacedComment', { description: 'A line comment, and where it belongs in one diff.' })
export class PlacedCommentModel {
  @Field(() => CommentModel, { description: 'The comment.' })
  comment!: CommentModel;

  @Field(() => DiffSideEnum, { description: 'The side that has its line.' })
  side!: DiffSide;

  @Field(() => String, { description: "The file's path on that side." })
  path!: string;

  @Field(() => Int, { nullable: true, description: 'Null when neither side has its line.' })
  line!: number | null;
}

@ObjectType('SinceReview', { description: 'What a session has changed since its last review.' })
export class SinceReviewModel {
  @Field(() => ID, { description: 'The checkpoint that was reviewed.' })
  checkpointId!: string;

  @Field(() => DiffModel, {
    description: 'The diff from there, without what merges of the target brought in.',
  })
  diff!: DiffModel;
}

@InputType({
  description: 'A remark on a line. `from`, `to` and `withoutMerges` name the diff that was read.',
})
export class AddCommentInput extends SessionInput {
  @Field(() => String, { description: "A file of the diff, from the repository's root." })
  path!: string;

  @Field(() => DiffSideEnum, { defaultValue: 'NEW', description: 'The side in which the line is counted.' })
  side!: DiffSide;

  @Field(() => Int, { description: 'The line, from 1.' })
  line!: number;

  @Field(() => String, { description: 'The remark.' })
  body!: string;

  @Field(() => ID, { nullable: true, description: 'A checkpoint. Default: the base.' })
  from?: string | null;

  @Field(() => ID, { nullable: true, description: 'A checkpoint. Default: the latest.' })
  to?: string | null;

  @Field(() => Boolean, { defaultValue: false, description: 'As in `Session.diff`.' })
  withoutMerges!: boolean;
}

@InputType({ description: 'New words for a pending comment.' })
export class EditCommentInput {
  @Field(() => ID, { description: "The comment's id." })
  commentId!: string;

  @Field(() => String, { description: 'The remark.' })
  body!: string;

  @Field(() => String, {
    nullable: true,
    description: 'The remark that you began from. STALE when it is another by now.',
  })
  replaces?: string | null;
}
