import { randomUUID } from 'node:crypto';
import { defaultCommitMessage, titleOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ForgeTargets } from '../../base/forges/forge-targets';
import { ProjectsService } from '../../base/projects/projects.service';
import { requireUsersBranch } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import { SessionEntity } from '../../base/sessions/session.entity';
import { sessionAggregate, SessionsService } from '../../base/sessions/sessions.service';
import { currentActor } from '../../platform/auth/actor';
import { Database } from '../../platform/database/database';
import { insertRecord } from '../../platform/database/record.entity';
import { requireText } from '../../platform/input';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { CheckpointEntity } from '../checkpoints/checkpoint.entity';
import { checkpointRef } from '../checkpoints/checkpoints.service';
import { WorkspacesService } from '../checkpoints/workspaces.service';
import { SetupService } from '../validations/setup.service';
import type { StartSessionInput } from './lifecycle.input';

export interface StartOptions {
  /** Unlike the input's, it may be one of Countersign's own branches. */
  targetBranch?: string;
  /** Whose rules judge it, when the target is a package's branch. */
  rulesBranch?: string | null;
  /** Begins with a branch's work, to land it as a merge. `baseCommit` is where that branch left the target. */
  merging?: { head: string; baseCommit: string };
  /** More to write in the session's first transaction. */
  alongside?: (session: Locked<SessionEntity>) => Promise<unknown>;
}

@Injectable()
export class StartService {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly secrets: ProjectSecrets,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly forgeTargets: ForgeTargets,
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly setup: SetupService,
  ) {}

  async start(input: StartSessionInput, options: StartOptions = {}): Promise<SessionEntity> {
    const project = await this.projects.get(input.projectId);
    const request = await this.secrets.within({ projectId: project.id, sessionId: null }, () =>
      this.clean(input),
    );
    const chosen = input.targetBranch && requireUsersBranch(input.targetBranch);
    const targetBranch = options.targetBranch ?? chosen ?? project.targetBranch;
    await this.forgeTargets.refreshIfReachable(project, targetBranch);
    const baseCommit = options.merging?.baseCommit ?? (await this.stores.branchHead(project, targetBranch));
    const commit = options.merging?.head ?? baseCommit;
    const store = await this.stores.of(project);
    const tree = await store.treeOf(commit);
    const baseTree = options.merging ? await store.treeOf(baseCommit) : tree;
    const [id, checkpointId] = [randomUUID(), randomUUID()];
    await store.keep(checkpointRef(id), commit);

    const content = { commit, tree, baseCommit, baseTree, conflicts: [] };
    await this.journal.withLock(sessionAggregate(id), async (lock) => {
      const session = await insertRecord(this.database.repository(SessionEntity), {
        ...request,
        ...content,
        id,
        checkpointId,
        projectId: project.id,
        targetBranch,
        rulesBranch: options.rulesBranch ?? null,
        mergeHead: options.merging?.head ?? null,
        status: 'OPEN',
        startedBy: currentActor().name,
        commitMessage: defaultCommitMessage(request.prompt, request.description),
        oversized: [],
        leftOut: [],
        copiedPaths: [],
        updatedAt: new Date(),
      });
      await insertRecord(this.database.repository(CheckpointEntity), {
        ...content,
        id: checkpointId,
        sessionId: id,
        number: 1,
        kind: 'START',
        description: `${options.merging ? 'The branch to merge' : targetBranch} at ${commit.slice(0, 8)}`,
      });
      await this.sessions.record(id, {
        type: 'session.started',
        summary: `Started from ${targetBranch}: ${titleOf(request.prompt)}`,
        data: { ...request, checkpointId, baseCommit, tree },
      });
      await this.setup.run(id);
      await options.alongside?.(lock.guard(session));
    });
    return this.workspaces.hold(id, ({ session }) => Promise.resolve(session));
  }

  private clean(
    input: StartSessionInput,
  ): Pick<SessionEntity, 'prompt' | 'description' | 'changeType' | 'metadata'> {
    return {
      prompt: this.redaction.text(
        requireText(input.prompt, 'prompt', 'Say what the change is for, such as "Fix the login form".'),
      ),
      description: this.redaction.optionalText(input.description),
      changeType: this.redaction.optionalText(input.changeType),
      metadata: this.redaction.json(input.metadata ?? null),
    };
  }
}
