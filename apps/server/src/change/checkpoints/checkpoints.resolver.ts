import { Args, Float, Mutation, Parent, ResolveField, Resolver } from '@nestjs/graphql';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionInput } from '../../base/sessions/session.input';
import { SessionModel } from '../../base/sessions/session.model';
import { Input } from '../../platform/graphql/schema-kit';
import { ApplyChangesInput, ChangeBatchModel } from './change.model';
import { ChangesService } from './changes.service';
import { CheckpointModel, RestoreCheckpointInput } from './checkpoint.model';
import { CheckpointsService } from './checkpoints.service';
import { MergesService } from './merges.service';
import { WorkspacesService } from './workspaces.service';

@Resolver(() => SessionModel)
export class CheckpointsResolver {
  constructor(
    private readonly service: CheckpointsService,
    private readonly changes: ChangesService,
    private readonly merges: MergesService,
    private readonly workspaces: WorkspacesService,
  ) {}

  @Mutation(() => CheckpointModel, { description: 'Applies every change of a batch, or none.' })
  applyChanges(@Input() input: ApplyChangesInput): Promise<CheckpointModel> {
    return this.changes.apply(input);
  }

  @Mutation(() => CheckpointModel, {
    description: 'Records work that was written straight into the workspace.',
  })
  takeCheckpoint(@Input() input: SessionInput): Promise<CheckpointModel> {
    return this.service.take(input.sessionId);
  }

  @Mutation(() => CheckpointModel, {
    description: 'Returns to a checkpoint. The present work is checkpointed first.',
  })
  restoreCheckpoint(@Input() input: RestoreCheckpointInput): Promise<CheckpointModel> {
    return this.service.restore(input);
  }

  @Mutation(() => SessionModel, {
    description: 'Merges the target branch into the workspace, conflicts and all.',
  })
  mergeTarget(@Input() input: SessionInput): Promise<SessionModel> {
    return this.merges.mergeTarget(input.sessionId);
  }

  @Mutation(() => SessionModel, {
    description: 'Keeps conflicted files that have no markers as they are now.',
  })
  acceptConflicts(
    @Input() input: SessionInput,
    @Args('tree', {
      type: () => String,
      nullable: true,
      description: 'The tree that you saw. STALE when the workspace holds another.',
    })
    tree?: string | null,
  ): Promise<SessionModel> {
    return this.merges.acceptConflicts(input.sessionId, tree);
  }

  @ResolveField(() => [CheckpointModel], { description: 'Its checkpoints, oldest first.' })
  checkpoints(@Parent() session: SessionEntity): Promise<CheckpointModel[]> {
    return this.service.list(session.id);
  }

  @ResolveField(() => [ChangeBatchModel], {
    description: 'Its batches of changes, applied or refused, oldest first.',
  })
  changeBatches(@Parent() session: SessionEntity): Promise<ChangeBatchModel[]> {
    return this.changes.list(session.id);
  }

  @ResolveField(() => String, {
    nullable: true,
    description: "The project's folder in the session's own checkout.",
  })
  workspacePath(@Parent() session: SessionEntity): Promise<string | null> {
    return this.workspaces.location(session);
  }

  @ResolveField(() => String, {
    nullable: true,
    description: "The top of that checkout, from which a diff's paths start.",
  })
  async workspaceRoot(@Parent() session: SessionEntity): Promise<string | null> {
    return (await this.workspaces.location(session)) && this.workspaces.directory(session);
  }

  @ResolveField(() => Float, {
    nullable: true,
    description: 'The disk space of its workspace. Slow on a large one.',
  })
  workspaceBytes(@Parent() session: SessionEntity): Promise<number | null> {
    return this.workspaces.diskBytes(session);
  }
}
