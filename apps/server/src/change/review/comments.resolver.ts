import { Args, ID, Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { Input } from '../../platform/graphql/schema-kit';
import { DiffModel } from '../diffs/diff.model';
import type { Diff } from '../diffs/diffs.service';
import { CommentPlaces } from './comment-places';
import type { CommentEntity } from './comment.entity';
import { AddCommentInput, CommentModel, EditCommentInput, PlacedCommentModel } from './comment.model';
import { CommentsService } from './comments.service';

@Resolver(() => CommentModel)
export class CommentsResolver {
  constructor(
    private readonly comments: CommentsService,
    private readonly places: CommentPlaces,
  ) {}

  @Mutation(() => CommentModel, { description: 'Comments on a line. `requestChanges` sends it.' })
  addComment(@Input() input: AddCommentInput): Promise<CommentModel> {
    return this.comments.add(input);
  }

  @Mutation(() => CommentModel, { description: 'Rewords a pending comment.' })
  editComment(@Input() input: EditCommentInput): Promise<CommentModel> {
    return this.comments.edit(input);
  }

  @Mutation(() => CommentModel, { description: 'Deletes a pending comment.' })
  deleteComment(@Args('id', { type: () => ID }) id: string): Promise<CommentModel> {
    return this.comments.delete(id);
  }

  @ResolveField(() => Boolean, {
    description: 'Its line has changed since, or a removed line has come back.',
  })
  async outdated(@Parent() comment: CommentEntity): Promise<boolean> {
    return (await this.places.atLatest(comment)).outdated;
  }
}

@Resolver(() => DiffModel)
export class DiffCommentsResolver {
  constructor(
    private readonly service: CommentsService,
    private readonly places: CommentPlaces,
  ) {}

  @ResolveField(() => [PlacedCommentModel], { description: 'The pending comments, and those sent last.' })
  async comments(@Parent() diff: Diff): Promise<PlacedCommentModel[]> {
    const comments = await this.service.current(diff.sessionId);
    return Promise.all(comments.map((comment) => this.places.inDiff(comment, diff)));
  }
}
