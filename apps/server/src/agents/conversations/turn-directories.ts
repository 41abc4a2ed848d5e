import { hasEnded } from '@countersign/core';
import { Workspace } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import type { WorkScope } from '../../base/sessions/work-scope';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { WorkspaceSetupService } from '../../change/validations/workspace-setup.service';
import { ServerConfig } from '../../platform/server-config';
import type { TurnEntity } from './conversation.entity';
import { TurnRecords } from './turn-records';

export interface TurnDirectory {
  /** The project's folder. */
  readonly path: string;
  checkpoint(description: string): Promise<void>;
  release(): Promise<void>;
}

/** Where a turn works: the session's workspace, or a scratch checkout that is thrown away. */
@Injectable()
export class TurnDirectories {
  constructor(
    private readonly config: ServerConfig,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly setup: WorkspaceSetupService,
    private readonly records: TurnRecords,
  ) {}

  open(turn: TurnEntity, scope: WorkScope, signal: AbortSignal): Promise<TurnDirectory> {
    return turn.access === 'write' && scope.sessionId !== null
      ? this.workspace(turn, scope.sessionId, signal)
      : this.scratch(turn, scope);
  }

  private async workspace(turn: TurnEntity, sessionId: string, signal: AbortSignal): Promise<TurnDirectory> {
    const path = await this.setup.open(sessionId, signal);
    const checkpoint = async (description: string): Promise<void> => {
      // Holding the workspace of a session that has ended would build it again.
      if (hasEnded((await this.sessions.get(sessionId)).status)) return;
      await this.workspaces.hold(sessionId, async (held) => {
        if (held.session.status === 'OPEN') await this.checkpoints.capture(held, { description });
      });
    };
    return { path, checkpoint, release: () => checkpoint(`Work of the ${turn.role} (${turn.agent})`) };
  }

  /** Its path is the same in every turn, because agents file their conversations by folder. */
  private async scratch(turn: TurnEntity, { projectId, sessionId }: WorkScope): Promise<TurnDirectory> {
    const project = await this.projects.get(projectId);
    const store = await this.stores.of(project);
    const commit = turn.commit ?? (await this.stores.branchHead(project, project.targetBranch));
    await this.records.update(turn, { commit });
    const directory = this.config.dataFolder.path('scratch', turn.conversationId);
    const stateDirectory = this.config.dataFolder.path('scratch-state', turn.conversationId);
    await Workspace.discard({ directory, stateDirectory });
    const checkout = await Workspace.open({
      store,
      directory,
      stateDirectory,
      subdirectory: project.subdirectory,
      checkpoint: { commit, tree: await store.treeOf(commit) },
      baseCommit: sessionId === null ? commit : (await this.sessions.get(sessionId)).baseCommit,
      excluded: [],
      maxNewFileBytes: this.config.limits.newFileBytes,
    });
    return {
      path: checkout.projectDirectory,
      checkpoint: () => Promise.resolve(),
      release: () => checkout.remove(),
    };
  }
}
