import { Field, InputType } from '@nestjs/graphql';
import { SessionInput } from '../../base/sessions/session.input';

@InputType({ description: 'A decision on the tree that the person saw.' })
export class ReviewSessionInput extends SessionInput {
  @Field(() => String, { description: "The session's tree, as it was shown." })
  tree!: string;

  @Field(() => String, {
    nullable: true,
    description: "The session's base, as it was shown. On another base, the same tree is another change.",
  })
  baseCommit?: string | null;

  @Field(() => String, { nullable: true, description: "The session's commit message, as it was shown." })
  commitMessage?: string | null;

  @Field(() => String, { nullable: true, description: "The session's target branch, as it was shown." })
  targetBranch?: string | null;

  @Field(() => String, { nullable: true, description: 'Why. It stays on record.' })
  reason?: string | null;
}

@InputType({ description: 'An approval of the tree that the person saw.' })
export class ApproveSessionInput extends ReviewSessionInput {
  @Field(() => [String], {
    nullable: true,
    description: 'Codes of present blockers to accept, such as NO_CHECKS. This needs a reason.',
  })
  waive?: string[] | null;

  @Field(() => [String], {
    nullable: true,
    description:
      'The messages of the blockers that were shown. Fails with STALE if it would waive any other.',
  })
  shownBlockers?: string[] | null;
}
