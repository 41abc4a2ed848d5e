import { reachedPaths } from '@countersign/agents';
import { CountersignError, type FileChange } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ChangesService } from '../../change/checkpoints/changes.service';
import { WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { PermissionsService } from '../permissions/permissions.service';
import type { SessionCall } from '../tools/served-tool';
import { ToolsService } from '../tools/tools.service';
import { UnplannedWork } from './unplanned-work';

interface AgentChanges {
  changes: FileChange[];
  planStep?: number;
  reason?: string;
}

type Applied = { applied: true; checkpoint: number; tree: string } | { applied: false; next: string };

/** An outside agent's batch of changes: judged by the plan and the permission policy, then applied. */
@Injectable()
export class AgentChangesService {
  constructor(
    private readonly workspaces: WorkspacesService,
    private readonly changes: ChangesService,
    private readonly permissions: PermissionsService,
    private readonly tools: ToolsService,
    private readonly unplanned: UnplannedWork,
  ) {}

  async apply({ changes, planStep, reason }: AgentChanges, call: SessionCall): Promise<Applied> {
    const { session } = call;
    await this.unplanned.admit(session, planStep);
    if (!(await this.isPermitted(changes, call))) {
      return { applied: false, next: 'A person has been asked. Make the same call again later.' };
    }
    const { number, tree, description } = await this.changes.apply({ sessionId: session.id, changes });
    if (planStep === undefined) await this.unplanned.register(session, description, reason);
    return { applied: true, checkpoint: number, tree };
  }

  /** False while a person is being asked. */
  private async isPermitted(changes: FileChange[], { session, scope, reach }: SessionCall): Promise<boolean> {
    const { request, problems } = await this.tools.vet(session.projectId, 'apply_changes', { changes });
    if (!request) throw new CountersignError('BAD_INPUT', problems.join('\n'));
    const paths = await this.workspaces.holdOpen(session.id, ({ workspace }) =>
      reachedPaths(workspace.projectDirectory, request.paths, true),
    );
    // An answer covers these changes on this checkpoint, so that it cannot be used twice.
    const key = `mcp ${session.checkpointId}`;
    const mayAsk = reach.kind === 'project' || reach.mayAsk;
    const { decision, reason } = await this.permissions.rule({
      scope,
      key,
      mayAsk,
      request: { ...request, paths },
    });
    if (decision === 'deny') throw new CountersignError('FORBIDDEN', `Permission denied. ${reason}`);
    return decision === 'allow';
  }
}
