import type { ReviewDecision } from '@countersign/core';
import { Field, ID, ObjectType } from '@nestjs/graphql';
import { RecordModel } from '../../platform/graphql/record.model';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

const ReviewDecisionEnum = graphqlEnum<ReviewDecision>('ReviewDecision', 'What a person decided.', {
  APPROVED: 'It may land.',
  CHANGES_REQUESTED: 'It needs more work.',
  REJECTED: 'It will not land, and the session has ended.',
});

@ObjectType('Review', { description: "A person's decision on one base, tree and commit message." })
export class ReviewModel extends RecordModel {
  @Field(() => ReviewDecisionEnum, { description: 'What was decided.' })
  decision!: ReviewDecision;

  @Field(() => ID, { description: 'The checkpoint that it covers. A diff from there shows what is new.' })
  checkpointId!: string;

  @Field(() => String, { description: 'The tree that it covers.' })
  tree!: string;

  @Field(() => String, { description: 'The base that it covers.' })
  baseCommit!: string;

  @Field(() => String, { nullable: true, description: 'Why.' })
  reason!: string | null;

  @Field(() => String, { description: 'Who decided.' })
  reviewer!: string;

  @Field(() => [String], { description: 'The codes of the blockers that it accepted.' })
  waived!: string[];

  @Field(() => [String], { description: 'The same, each in a few words.' })
  waivedLabels!: string[];

  @Field(() => Boolean, { description: 'It was carried over a merge of the target that had no conflict.' })
  carried!: boolean;

  @Field(() => Boolean, {
    description: 'It no longer counts: the session has changed, or a later decision stands.',
  })
  outdated!: boolean;
}
