import { ArgsType, Field, ID, InputType, ObjectType } from '@nestjs/graphql';
import { graphqlEnum } from '../../platform/graphql/schema-kit';

export type PromptKind = 'DEVELOPER' | 'FIX' | 'QA';

const ChunkPromptKindEnum = graphqlEnum<PromptKind>('ChunkPromptKind', "Which of a chunk's prompts.", {
  DEVELOPER: "The Developer's first.",
  FIX: "The Developer's, after failed checks or a block.",
  QA: 'The review of the present changes.',
});

@ObjectType('ChunkPrompt', { description: "A prompt, as built from a chunk's present state." })
export class ChunkPromptModel {
  @Field(() => ChunkPromptKindEnum, { description: 'Which prompt it is.' })
  kind!: PromptKind;

  @Field(() => String, { description: 'The role that it is for.' })
  role!: string;

  @Field(() => String, { description: "The role's own prompt and the project's standards." })
  instructions!: string;

  @Field(() => String, { description: 'The prompt.' })
  text!: string;

  @Field(() => String, { description: 'Names the state that it was built from.' })
  stamp!: string;
}

@ArgsType()
export class ChunkPromptArgs {
  @Field(() => ID, { description: "The package's id." })
  workPackageId!: string;

  @Field(() => String, { description: "The chunk's key." })
  chunkKey!: string;

  @Field(() => ChunkPromptKindEnum, { description: 'Which prompt.' })
  kind!: PromptKind;

  @Field(() => String, {
    nullable: true,
    description: 'From an earlier preview. STALE unless that one still holds.',
  })
  stamp?: string | null;
}

@InputType({ description: 'A previewed prompt for a blocked chunk.' })
export class SendChunkPromptInput {
  @Field(() => ID, { description: "The package's id." })
  workPackageId!: string;

  @Field(() => String, { description: "The chunk's key." })
  chunkKey!: string;

  @Field(() => ChunkPromptKindEnum, { description: 'Which prompt.' })
  kind!: PromptKind;

  @Field(() => String, { description: 'From the preview. STALE unless it still holds.' })
  stamp!: string;
}
