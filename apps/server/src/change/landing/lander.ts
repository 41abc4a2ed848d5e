import {
  CountersignError,
  landingMove,
  messageOf,
  shortId,
  withSessionTrailer,
  type Obstacle,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { StoresService } from '../../base/projects/stores.service';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { MergesService } from '../checkpoints/merges.service';
import { WorkspacesService, type HeldWorkspace } from '../checkpoints/workspaces.service';
import { GateService, type Standing } from '../gate/gate.service';
import { ChecksService } from '../validations/checks.service';
import type { LandingEntity } from './landing.entity';
import { LandingsService } from './landings.service';

const MOST_LOST_RACES = 3;

type AfterMove = (sessionId: string, commit: string) => Promise<void>;

/** Takes the landing at the head of a queue one step further. Nothing else moves a target branch. */
@Injectable()
export class Lander {
  private readonly afterMove: AfterMove[] = [];

  constructor(
    private readonly stores: StoresService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly merges: MergesService,
    private readonly checks: ChecksService,
    private readonly gate: GateService,
    private readonly landings: LandingsService,
  ) {}

  /** Runs once the branch has moved and before the session is LANDED; again after a crash between the two. */
  onMoved(work: AfterMove): void {
    this.afterMove.push(work);
  }

  /** `waiting`: checks are under way, and their end wakes the queue. */
  step(landing: LandingEntity): Promise<'waiting' | 'progressed'> {
    return this.workspaces.hold(landing.sessionId, async (held) => {
      if (landing.status === 'MOVING') {
        await this.recover(landing, held);
        return 'progressed';
      }
      try {
        return await this.attempt(landing, held);
      } catch (error) {
        await this.giveUp(landing, held, error);
        return 'progressed';
      }
    });
  }

  private async attempt(landing: LandingEntity, held: HeldWorkspace): Promise<'waiting' | 'progressed'> {
    // It may have been cancelled while this waited for the workspace.
    if (held.session.status !== 'LANDING') return 'progressed';
    const target = await this.targetOf(landing, held);
    if (target !== landing.fromCommit) await this.landings.noteTarget(landing, target);
    if (landing.lostRaces >= MOST_LOST_RACES) {
      const message = `${landing.branch} moved ${MOST_LOST_RACES} times while this was being checked.`;
      await this.block(landing, {
        code: 'TARGET_BUSY',
        message,
        nextAction: `When it is quieter, ${retry(landing)}`,
      });
      return 'progressed';
    }
    await this.checkpoints.capture(held);
    await this.merges.merge(held, target);

    const standing = await this.gate.evaluate(held.session);
    switch (landingMove(standing.evidence)) {
      case 'WAIT':
        return 'waiting';
      case 'RUN_CHECKS':
        await this.checks.queueRequired(held.session);
        break;
      case 'STOP':
        await this.landings.stop(landing, `The landing stopped. ${standing.gate.blockers[0]?.message ?? ''}`);
        break;
      case 'LAND':
        await this.land(landing, held, standing);
    }
    return 'progressed';
  }

  /** A session keeps its branch when the project gets another, so choosing one is no way out. */
  private async targetOf({ branch }: LandingEntity, { project, session }: HeldWorkspace): Promise<string> {
    try {
      return await this.stores.branchHead(project, branch);
    } catch (cause) {
      const isMissing = cause instanceof CountersignError && cause.code === 'NOT_FOUND';
      if (!isMissing || branch === project.targetBranch) throw cause;
      const message =
        `This session lands on ${branch}, which ${project.root} no longer has. Bring that branch back, ` +
        `or take the work away with \`countersign session export ${shortId(session.id)}\`.`;
      throw new CountersignError('NOT_FOUND', message, { cause });
    }
  }

  private async land(
    landing: LandingEntity,
    { session, project, store }: HeldWorkspace,
    { checks }: Standing,
  ): Promise<void> {
    const { tree, baseCommit: from } = session;
    const repository = await this.stores.repository(project);
    const fromHooks = checks.find((check) => check.kind === 'HOOKS')?.validation?.commitMessage;
    const message = withSessionTrailer(fromHooks ?? session.commitMessage, session.id);
    const parents = session.mergeHead === null ? [from] : [from, session.mergeHead];
    const to = await repository.createCommit({ store, tree, parents, message });
    // Another process may have to finish the landing.
    await this.stores.keep(project, `refs/landings/${to}`, to, [session.commit, ...parents]);

    await this.landings.withLock(landing, async (present) => {
      // Signing can take long, so the last word is spoken under the lock, on the very tree of the commit.
      const isSame = present.tree === tree && present.baseCommit === from;
      if (isSame && (await this.gate.evaluate(present)).gate.open)
        await this.landings.recordIntent(landing, to);
    });
    if (landing.status !== 'MOVING') return;

    const result = await repository.land({ branch: landing.branch, from, to });
    if (result.outcome === 'landed') await this.complete(landing, to);
    else if (result.outcome === 'moved') await this.landings.requeue(landing);
    else
      await this.block(landing, {
        code: 'TARGET_BUSY',
        message: result.reason,
        nextAction: result.nextAction,
      });
  }

  private async recover(landing: LandingEntity, { project }: HeldWorkspace): Promise<void> {
    const { branch, fromCommit: from, toCommit: to } = landing;
    if (from === null || to === null) throw new Error(`Landing ${landing.id} is moving without an intent.`);
    const repository = await this.stores.repository(project);
    const outcome = await repository.recoverLanding({ branch, from, to }).catch(async (error: unknown) => {
      // The branch may have moved, so it cannot step aside. Its job is tried again, and the session says why.
      await this.landings.noteObstacle(landing, {
        code: 'TARGET_BUSY',
        message: messageOf(error),
        nextAction: `Once that is mended, ${retry(landing)}`,
      });
      throw error;
    });
    await (outcome === 'landed' ? this.complete(landing, to) : this.landings.requeue(landing));
  }

  private async complete(landing: LandingEntity, commit: string): Promise<void> {
    for (const work of this.afterMove) await work(landing.sessionId, commit);
    await this.landings.complete(landing, commit);
  }

  /** The queue behind it must go on, so a landing that fails steps aside and says why. */
  private async giveUp({ id, sessionId }: LandingEntity, held: HeldWorkspace, error: unknown): Promise<void> {
    // Read again: an intent whose transaction failed is still in memory, and recovering it would push.
    const [landing] = await this.landings.active({ sessionId });
    if (landing?.id !== id) return;
    if (landing.status === 'MOVING') await this.recover(landing, held);
    if (landing.status === 'LANDED') return;
    await this.block(landing, {
      code: 'COMMIT_FAILED',
      message: messageOf(error),
      nextAction: `Once that is mended, ${retry(landing)}`,
    });
  }

  private block(landing: LandingEntity, obstacle: Obstacle): Promise<void> {
    return this.landings.stop(landing, `The landing stopped. ${obstacle.message}`, obstacle);
  }
}

function retry({ sessionId }: LandingEntity): string {
  return `try again with \`countersign land ${shortId(sessionId)}\`.`;
}
