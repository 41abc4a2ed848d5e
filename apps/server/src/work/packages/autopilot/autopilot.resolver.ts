import { Mutation, Resolver } from '@nestjs/graphql';
import { Input } from '../../../platform/graphql/schema-kit';
import { SendChunkPromptInput } from '../prompt.model';
import { WorkPackageModel } from '../work-package.model';
import { ChunkDecisions } from './chunk-decisions';

@Resolver()
export class AutopilotResolver {
  constructor(private readonly decisions: ChunkDecisions) {}

  @Mutation(() => WorkPackageModel, {
    description: "Sends a previewed prompt to its role, in place of an answer to the chunk's question.",
  })
  sendChunkPrompt(@Input() input: SendChunkPromptInput): Promise<WorkPackageModel> {
    return this.decisions.sendPrompt(input);
  }
}
