import { Args, Int, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionModel } from '../../base/sessions/session.model';
import { DiffArgs, DiffModel, FileArgs, FileHunksModel, FileVersionModel, HunksArgs } from './diff.model';
import { DiffsService, type Diff } from './diffs.service';

@Resolver(() => SessionModel)
export class SessionDiffResolver {
  constructor(private readonly diffs: DiffsService) {}

  @ResolveField(() => DiffModel, {
    description: 'Its changes, or the difference between two of its checkpoints.',
  })
  diff(@Parent() session: SessionEntity, @Args() range: DiffArgs): Promise<DiffModel> {
    return this.diffs.of(session, range);
  }

  @ResolveField(() => FileVersionModel, {
    nullable: true,
    description: 'A file at a checkpoint, if it existed.',
  })
  file(@Parent() session: SessionEntity, @Args() args: FileArgs): Promise<FileVersionModel | null> {
    return this.diffs.file(session, args);
  }
}

@Resolver(() => DiffModel)
export class DiffResolver {
  constructor(private readonly diffs: DiffsService) {}

  @ResolveField(() => Int, { description: 'How many files differ.' })
  fileCount(@Parent() { files }: Diff): number {
    return files.length;
  }

  @ResolveField(() => [FileHunksModel], { description: 'The changed lines of the named files.' })
  hunks(@Parent() diff: Diff, @Args() args: HunksArgs): Promise<FileHunksModel[]> {
    return this.diffs.hunks(diff, args);
  }

  @ResolveField(() => String, {
    description: 'For git apply. GET /sessions/<id>/patch also keeps bytes that are not UTF-8.',
  })
  async patch(@Parent() diff: Diff): Promise<string> {
    return (await this.diffs.patch(diff)).toString();
  }
}
