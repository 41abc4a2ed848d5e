import type { ConvertedFile, FileHunks } from '@countersign/workspace';
import { Args, ArgsType, Field, Int, ObjectType, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import { Needs } from '../../platform/auth/needs';
import { DiffModel, FileHunksModel } from './diff.model';
import { type Diff, DiffsService } from './diffs.service';

@ObjectType('ConvertedFile', { description: 'A file whose stored bytes are not what a checkout shows.' })
class ConvertedFileModel {
  @Field(() => String, { description: "From the repository's root." })
  path!: string;

  @Field(() => String, { description: 'Its filter or diff driver, such as git-crypt or lfs.' })
  by!: string;
}

@ArgsType()
class ReadableArgs {
  @Field(() => String, { description: 'The path of a file of this diff.' })
  path!: string;

  @Field(() => Int, { defaultValue: 3, description: 'Unchanged lines to give around each change.' })
  context!: number;
}

@Resolver(() => DiffModel)
export class ReadableResolver {
  constructor(private readonly diffs: DiffsService) {}

  @ResolveField(() => [ConvertedFileModel], { description: 'The files that have a readable form.' })
  convertedFiles(@Parent() diff: Diff): Promise<ConvertedFile[]> {
    return this.diffs.convertedFiles(diff);
  }

  @Needs('APPROVER')
  @ResolveField(() => FileHunksModel, {
    nullable: true,
    description:
      'The changed lines of a converted file, decrypted if need be. Null if it is binary even then. Never for agents.',
  })
  readable(@Parent() diff: Diff, @Args() { path, context }: ReadableArgs): Promise<FileHunks | null> {
    return this.diffs.readable(diff, path, context);
  }
}
