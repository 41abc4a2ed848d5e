import { CountersignError, hasEnded, shortId } from '@countersign/core';
import { followCheckpoint, isWhole, type Store } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import {
  requireNotDeleted,
  requireOpen,
  sessionLease,
  SessionsService,
} from '../../base/sessions/sessions.service';
import { Leases } from '../../platform/team/leases';
import type { CheckpointEntity } from '../checkpoints/checkpoint.entity';
import { checkpointRef, CheckpointsService } from '../checkpoints/checkpoints.service';
import { WorkspacesService } from '../checkpoints/workspaces.service';
import type { Repair } from './damage.model';
import { DamageService } from './damage.service';

type Start = Pick<CheckpointEntity, 'commit' | 'tree' | 'baseCommit' | 'baseTree' | 'conflicts'>;

/** Takes a session's files from the best place that still has them: the packs, its workspace, an earlier checkpoint. */
@Injectable()
export class RepairsService {
  constructor(
    private readonly leases: Leases,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly damage: DamageService,
  ) {}

  async repair(sessionId: string): Promise<Repair> {
    const id = await this.sessions.fullId(sessionId);
    const { message, hasNewStart } = await this.leases.run(sessionLease(id), () => this.makeWhole(id));
    if (hasNewStart)
      await this.checkpoints.take(id, { description: 'The files in the workspace, after damage' });
    const session = await this.sessions.get(id);
    await this.damage.examine(session);
    return { message, session };
  }

  private async makeWhole(id: string): Promise<{ message: string; hasNewStart: boolean }> {
    const session = requireNotDeleted(await this.sessions.get(id));
    const project = await this.projects.get(session.projectId);
    await this.stores.mend(project);
    await this.stores.unpackAgain(project, checkpointRef(id));
    // The user's repository may no longer have it, and then the checks below say so.
    await this.stores.keepBase(project, session.baseCommit).catch(() => undefined);
    const store = await this.stores.of(project);
    if (!(await this.damage.examine(session))) {
      await store.keep(checkpointRef(id), session.commit);
      return { message: 'Its latest checkpoint is whole.', hasNewStart: false };
    }
    const hasWorkspace = (await this.workspaces.location(session)) !== null;
    const earlier = hasWorkspace ? undefined : await this.lastWhole(store, id);
    const { baseCommit, baseTree, conflicts } = session;
    const start = earlier ?? { baseCommit, baseTree, conflicts, commit: baseCommit, tree: baseTree };
    if (hasEnded(session.status) || !(await isWhole(store, [start.commit]))) {
      const nextStep = hasEnded(session.status)
        ? `Restore a backup, or give it up with \`countersign session delete ${shortId(id)}\`.`
        : `Bring commit ${baseCommit.slice(0, 8)} back to ${project.root}, or restore a backup.`;
      throw new CountersignError(
        'CONFLICT',
        `Nothing here can make session ${shortId(id)} whole. ${nextStep}`,
      );
    }
    await this.startAgain(project, session, start);
    const message = earlier
      ? `It has no workspace, so it went back to checkpoint ${earlier.number}, the last that is whole.`
      : 'Its files were recorded again from its workspace.';
    await this.sessions.record(id, { type: 'session.repaired', summary: `Repaired the session. ${message}` });
    return { message, hasNewStart: hasWorkspace };
  }

  private async lastWhole(store: Store, sessionId: string): Promise<CheckpointEntity | undefined> {
    for (const checkpoint of (await this.checkpoints.list(sessionId)).toReversed())
      if (await isWhole(store, [checkpoint.commit, checkpoint.baseCommit])) return checkpoint;
    return undefined;
  }

  /** The workspace is not touched, so whatever is in it counts as work on top of the new checkpoint. */
  private async startAgain(project: ProjectEntity, session: SessionEntity, start: Start): Promise<void> {
    const { commit, tree, baseCommit, baseTree, conflicts } = start;
    await this.stores.keep(project, checkpointRef(session.id), commit, [baseCommit]);
    await followCheckpoint(this.workspaces.stateDirectory(session), { commit, tree });
    await this.sessions.withLock(session.id, (locked) => {
      requireOpen(locked);
      const next = { description: 'Started again, after damage', base: { baseCommit, baseTree }, conflicts };
      return this.checkpoints.insert(locked, { commit, tree }, { ...next, kind: 'RESTORE' });
    });
  }
}
