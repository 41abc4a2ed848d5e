import { Args, ID, Mutation, Query, Resolver } from '@nestjs/graphql';
import { Input } from '../../platform/graphql/schema-kit';
import { ChunkDecisions } from './autopilot/chunk-decisions';
import { PackageControlsService } from './controls.service';
import { DefinitionsService } from './definitions.service';
import { ChunkPromptArgs, ChunkPromptModel, SendChunkPromptInput } from './prompt.model';
import { PromptsService } from './prompts.service';
import {
  AddChunkInput,
  EditWorkPackageInput,
  ImportWorkPackageInput,
  MessageWorkPackageInput,
  ScheduleDebtInput,
  SplitChunkInput,
  WorkPackageInput,
  WorkPackagesArgs,
} from './work-package.input';
import { MessageOutcomeModel, WorkPackageConnection, WorkPackageModel } from './work-package.model';
import { WorkPackagesService } from './work-packages.service';

@Resolver()
export class WorkPackagesResolver {
  constructor(
    private readonly packages: WorkPackagesService,
    private readonly definitions: DefinitionsService,
    private readonly controls: PackageControlsService,
    private readonly prompts: PromptsService,
    private readonly decisions: ChunkDecisions,
  ) {}

  @Query(() => WorkPackageModel, { nullable: true, description: 'One work package.' })
  workPackage(@Args('id', { type: () => ID }) id: string): Promise<WorkPackageModel | null> {
    return this.packages.find(id);
  }

  @Query(() => WorkPackageConnection, { description: 'Work packages, newest first.' })
  workPackages(@Args() args: WorkPackagesArgs): Promise<WorkPackageConnection> {
    return this.packages.list(args);
  }

  @Query(() => ChunkPromptModel, {
    description: "Previews a chunk's prompt. STALE when its state calls for no such prompt.",
  })
  chunkPrompt(@Args() args: ChunkPromptArgs): Promise<ChunkPromptModel> {
    return this.prompts.preview(args);
  }

  @Mutation(() => WorkPackageModel, { description: 'Checks a package and keeps it as a DRAFT.' })
  importWorkPackage(@Input() input: ImportWorkPackageInput): Promise<WorkPackageModel> {
    return this.definitions.import(input);
  }

  @Mutation(() => WorkPackageModel, {
    description: "Replaces a package's definition, before or while it runs.",
  })
  editWorkPackage(@Input() input: EditWorkPackageInput): Promise<WorkPackageModel> {
    return this.definitions.edit(input);
  }

  @Mutation(() => WorkPackageModel, { description: "Adds a chunk to a package's backlog." })
  addChunk(@Input() input: AddChunkInput): Promise<WorkPackageModel> {
    return this.definitions.addChunk(input);
  }

  @Mutation(() => WorkPackageModel, { description: 'Cancels a chunk, and puts its parts in its place.' })
  splitChunk(@Input() input: SplitChunkInput): Promise<WorkPackageModel> {
    return this.controls.split(input);
  }

  @Mutation(() => WorkPackageModel, {
    description: 'Makes a chunk of a debt, which is resolved once that is done.',
  })
  scheduleDebt(@Input() input: ScheduleDebtInput): Promise<WorkPackageModel> {
    return this.definitions.scheduleDebt(input);
  }

  @Mutation(() => WorkPackageModel, {
    description: "Makes the package's branch and starts autopilot. BAD_INPUT without a Developer and a QA.",
  })
  approveWorkPackage(@Input() input: WorkPackageInput): Promise<WorkPackageModel> {
    return this.controls.approve(input);
  }

  @Mutation(() => WorkPackageModel, {
    description: 'Nothing new begins. A model or an ACP agent stops, and a command goes on to its reply.',
  })
  pauseWorkPackage(@Input() input: WorkPackageInput): Promise<WorkPackageModel> {
    return this.controls.pause(input);
  }

  @Mutation(() => WorkPackageModel, {
    description: 'Ends a pause, or takes back a request to finish early. It answers no question.',
  })
  resumeWorkPackage(@Input() input: WorkPackageInput): Promise<WorkPackageModel> {
    return this.controls.resume(input);
  }

  @Mutation(() => WorkPackageModel, {
    description: 'Ends the package and its sessions. What is done stays on its branch.',
  })
  cancelWorkPackage(@Input() input: WorkPackageInput): Promise<WorkPackageModel> {
    return this.controls.cancel(input);
  }

  @Mutation(() => MessageOutcomeModel, {
    description: 'Tells a running package something. More work becomes a backlog chunk.',
  })
  messageWorkPackage(@Input() input: MessageWorkPackageInput): Promise<MessageOutcomeModel> {
    return this.controls.message(input);
  }

  @Mutation(() => WorkPackageModel, {
    description: "Sends a previewed prompt to its role, in place of an answer to the chunk's question.",
  })
  sendChunkPrompt(@Input() input: SendChunkPromptInput): Promise<WorkPackageModel> {
    return this.decisions.sendPrompt(input);
  }
}
