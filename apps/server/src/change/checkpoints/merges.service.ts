import { isDeepStrictEqual } from 'node:util';
import { CountersignError, listOf } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireTree } from '../../base/sessions/sessions.service';
import { ReviewsService } from '../review/reviews.service';
import { CheckpointsService } from './checkpoints.service';
import { TargetsService } from './targets.service';
import { WorkspacesService, type HeldWorkspace } from './workspaces.service';

/** Brings the target branch into a workspace. Conflicts are left there, to be resolved like any other work. */
@Injectable()
export class MergesService {
  constructor(
    private readonly stores: StoresService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly targets: TargetsService,
    private readonly reviews: ReviewsService,
  ) {}

  mergeTarget(sessionId: string): Promise<SessionEntity> {
    return this.workspaces.holdOpen(sessionId, async (held) => {
      await this.checkpoints.capture(held);
      await this.merge(held, await this.stores.branchHead(held.project, held.session.targetBranch));
      return held.session;
    });
  }

  /** Capture first. */
  async merge(held: HeldWorkspace, target: string): Promise<void> {
    const { session, project, store } = held;
    if (target === session.baseCommit) return;
    if (!(await this.targets.isSameRepository(project, session.baseCommit, target))) {
      const message = `${session.targetBranch} in ${project.root} shares no history with this session. Put the original repository back.`;
      throw new CountersignError('CONFLICT', message);
    }
    if (session.conflicts.length > 0) {
      const paths = listOf(session.conflicts.map((conflict) => conflict.path));
      throw new CountersignError(
        'CONFLICT',
        `The last merge still conflicts in ${paths}. Resolve that first.`,
      );
    }
    const { tree, conflicts, isSteered } = await store.merge({
      base: session.baseCommit,
      ours: session.commit,
      theirs: target,
      branch: session.targetBranch,
    });
    const how = conflicts.length > 0 ? ', with conflicts' : isSteered ? ', as your merge options ask' : '';
    await this.checkpoints.moveTo(held, tree, {
      kind: 'MERGE',
      description: `Merged ${session.targetBranch}${how}`,
      base: { baseCommit: target, baseTree: await store.treeOf(target) },
      conflicts,
      alongside: async (_, merged) => {
        // An option such as `-X ours` can drop a part of what was approved.
        if (conflicts.length === 0 && !isSteered) await this.reviews.carryOver(merged, session);
      },
    });
    // The target may have brought attributes under which the session's own files are stored differently.
    const [before, after] = await Promise.all([store.ruleFiles(session.baseCommit), store.ruleFiles(target)]);
    if (!isDeepStrictEqual(before, after)) await this.checkpoints.capture(held);
  }

  /** A binary file, or one deleted on one side, has no markers to remove, so keeping it takes a word. */
  acceptConflicts(sessionId: string, shownTree?: string | null): Promise<SessionEntity> {
    return this.workspaces.holdOpen(sessionId, async (held) => {
      const { tree, conflicts } = await this.checkpoints.capture(held);
      requireTree(held.session, shownTree);
      const accepted = conflicts.filter((conflict) => !conflict.hasMarkers);
      const marked = conflicts.filter((conflict) => conflict.hasMarkers);
      if (accepted.length > 0) {
        const description = `Kept ${listOf(
          accepted.map((conflict) => conflict.path),
          3,
        )} as in the workspace`;
        await this.checkpoints.moveTo(held, tree, { kind: 'WORKSPACE', description, conflicts: marked });
      } else if (marked.length > 0) {
        const paths = listOf(marked.map((conflict) => conflict.path));
        throw new CountersignError(
          'CONFLICT',
          `Conflict markers are still in ${paths}. Edit them out in the workspace.`,
        );
      }
      return held.session;
    });
  }
}
