import { Args, ID, Mutation, Parent, Query, ResolveField, Resolver } from '@nestjs/graphql';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { ForgettingService } from './forgetting.service';
import { MemoriesService } from './memories.service';
import { MemorySearchService } from './memory-search.service';
import { MemoryStore, versionOfMemory, type UnsavedMemory } from './memory-store';
import {
  CorrectMemoryInput,
  ImportMemoriesInput,
  ImportMemoryFileInput,
  MemoriesArgs,
  MemoryFileArgs,
  MemoryInput,
  MemorySearchInput,
  RememberInput,
} from './memory.input';
import {
  MemoryAuditModel,
  MemoryConnection,
  MemoryHitModel,
  MemoryImportModel,
  MemoryModel,
  SessionMemoryModel,
} from './memory.model';
import { SessionMemoriesService } from './session-memories.service';

@Resolver(() => MemoryModel)
export class MemoryResolver {
  constructor(
    private readonly service: MemoriesService,
    private readonly forgetting: ForgettingService,
    private readonly search: MemorySearchService,
    private readonly store: MemoryStore,
  ) {}

  @Query(() => MemoryModel, { nullable: true, description: 'One memory.' })
  memory(@Args('id', { type: () => ID }) id: string): Promise<MemoryModel | null> {
    return this.store.find(id);
  }

  @Query(() => MemoryConnection, {
    description: 'Memories that have not expired, superseded ones too. Newest first.',
  })
  memories(@Args() args: MemoriesArgs): Promise<MemoryConnection> {
    return this.service.list(args);
  }

  @Query(() => String, { description: 'The same, as a file that importMemoryFile reads.' })
  memoryFile(@Args() args: MemoryFileArgs): Promise<string> {
    return this.service.asFile(args);
  }

  @Query(() => [MemoryHitModel], {
    description: 'The most relevant first. Confidence, then recency, breaks a tie.',
  })
  searchMemories(@Input() input: MemorySearchInput): Promise<MemoryHitModel[]> {
    return this.search.search(input);
  }

  @Mutation(() => MemoryModel, {
    description: 'Keeps a fact. For one that is known, it renews and returns that memory.',
  })
  remember(@Input() input: RememberInput): Promise<MemoryModel> {
    return this.service.remember(input);
  }

  @Mutation(() => [MemoryModel], {
    description: 'All or nothing. Returns a memory for each row; an error names its row.',
  })
  importMemories(@Input() input: ImportMemoriesInput): Promise<MemoryModel[]> {
    return this.service.import(input.memories);
  }

  @Mutation(() => MemoryImportModel, { description: 'All or nothing. An error names its line or row.' })
  importMemoryFile(@Input() input: ImportMemoryFileInput): Promise<MemoryImportModel> {
    return this.service.importFile(input);
  }

  @Mutation(() => MemoryModel, { description: 'Changes a memory, which makes it the newest.' })
  correctMemory(@Input() input: CorrectMemoryInput): Promise<MemoryModel> {
    return this.service.correct(input);
  }

  @Mutation(() => MemoryModel, {
    description: 'Vouches for a memory: it becomes explicit and confident, with no expiry.',
  })
  promoteMemory(@Input() input: MemoryInput): Promise<MemoryModel> {
    return this.service.promote(input);
  }

  @Mutation(() => MemoryAuditModel, {
    description: 'Deletes a memory with all that refers to it. It cannot be undone.',
  })
  forgetMemory(@Input() input: MemoryInput): Promise<MemoryAuditModel> {
    return this.forgetting.forget(input);
  }

  @Mutation(() => MemoryAuditModel, {
    description: 'Forgets the expired memories now, and not within the next minute.',
  })
  purgeExpiredMemories(): Promise<MemoryAuditModel> {
    return this.forgetting.purgeExpired();
  }

  @ResolveField(() => MemoryModel, {
    nullable: true,
    description: 'The next above it in its conflict group. Null when it is live.',
  })
  supersededBy(
    @Parent() memory: UnsavedMemory,
    @Args('projectId', {
      type: () => ID,
      nullable: true,
      description: 'As seen from here. Default: where it was said.',
    })
    projectId?: string | null,
  ): Promise<MemoryModel | null> {
    return this.service.supersederOf(memory, projectId);
  }

  @ResolveField(() => String, { description: 'Changes with what it says, and how.' })
  version(@Parent() memory: UnsavedMemory): string {
    return versionOfMemory(memory);
  }

  @ResolveField(() => [MemoryModel], { description: 'The memories that it refers to.' })
  related(@Parent() memory: UnsavedMemory): Promise<MemoryModel[]> {
    return this.service.related(memory);
  }
}

@Resolver(() => SessionModel)
export class SessionMemoriesResolver {
  constructor(private readonly service: SessionMemoriesService) {}

  @ResolveField(() => [SessionMemoryModel], {
    description: 'What it captured, and what its prompts were given.',
  })
  memories(@Parent() { id }: SessionModel): Promise<SessionMemoryModel[]> {
    return this.service.list(id);
  }
}
