import {
  CountersignError,
  isSameContent,
  landingMove,
  messageOf,
  shortId,
  withSessionTrailer,
  type Obstacle,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { isLost, StoresService } from '../../base/projects/stores.service';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { MergesService } from '../checkpoints/merges.service';
import { TargetsService } from '../checkpoints/targets.service';
import { WorkspacesService, type HeldWorkspace } from '../checkpoints/workspaces.service';
import { GateService, type Standing } from '../gate/gate.service';
import { ChecksService } from '../validations/checks.service';
import { LandingRoutes } from './landing-routes';
import type { LandingEntity } from './landing.entity';
import { LandingsService } from './landings.service';

const MOST_LOST_RACES = 3;

/** `waiting`: checks are under way, and their end wakes the queue. `moved`: the branch holds this commit now. */
type Step = 'waiting' | 'progressed' | { moved: string };

/** Takes the landing at the head of a queue one step further. Nothing else moves a target branch. */
@Injectable()
export class Lander {
  constructor(
    private readonly stores: StoresService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly merges: MergesService,
    private readonly targets: TargetsService,
    private readonly checks: ChecksService,
    private readonly gate: GateService,
    private readonly landings: LandingsService,
    private readonly routes: LandingRoutes,
  ) {}

  async step(landing: LandingEntity): Promise<Step> {
    try {
      return await this.workspaces.hold(landing.sessionId, (held) =>
        landing.status === 'MOVING'
          ? this.recover(landing, held)
          : this.attempt(landing, held).catch((error: unknown) => this.giveUp(landing, held, error)),
      );
    } catch (error) {
      // The branch may have moved, so it cannot step aside. Its job is tried again, and the session says why.
      if (landing.status === 'MOVING')
        await this.landings.noteObstacle(landing, {
          code: 'TARGET_BUSY',
          message: messageOf(error),
          nextAction: `Once that is mended, ${retry(landing)}`,
        });
      throw error;
    }
  }

  private async attempt(landing: LandingEntity, held: HeldWorkspace): Promise<Step> {
    // It may have been cancelled while this waited for the workspace.
    if (held.session.status !== 'LANDING') return 'progressed';
    if (await this.routes.takesPullRequest(held.session, landing.asksPullRequest)) {
      await this.landings.propose(landing);
      return 'progressed';
    }
    const target = await this.targetOf(landing, held);
    if (target !== landing.fromCommit) await this.landings.noteTarget(landing, target);
    if (landing.lostRaces >= MOST_LOST_RACES) {
      const message = `${landing.branch} moved ${MOST_LOST_RACES} times while this was being checked.`;
      return this.block(landing, {
        code: 'TARGET_BUSY',
        message,
        nextAction: `When it is quieter, ${retry(landing)}`,
      });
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
        return this.land(landing, held, standing);
    }
    return 'progressed';
  }

  private async targetOf({ branch }: LandingEntity, { project, session }: HeldWorkspace): Promise<string> {
    try {
      return await this.stores.branchHead(project, branch);
    } catch (cause) {
      const isMissing = cause instanceof CountersignError && cause.code === 'NOT_FOUND';
      if (!isMissing || isLost(project) || branch === project.targetBranch) throw cause;
      const message =
        `This session lands on ${branch}, which ${project.root} no longer has. Bring that branch back, ` +
        `or choose another with \`countersign session target ${shortId(session.id)} BRANCH\`.`;
      throw new CountersignError('NOT_FOUND', message, { cause });
    }
  }

  private async land(landing: LandingEntity, held: HeldWorkspace, { checks }: Standing): Promise<Step> {
    const { session, project, store } = held;
    const { tree, baseCommit: from } = session;
    const repository = await this.stores.repository(project);
    const fromHooks = checks.find((check) => check.kind === 'HOOKS')?.validation?.commitMessage;
    const message = withSessionTrailer(fromHooks ?? session.commitMessage, session.id);
    const parents = await this.targets.parentsOf(held);
    const to = await repository.createCommit({ store, tree, parents, message });
    // Another process may have to finish the landing.
    await this.stores.keep(project, `refs/landings/${to}`, to, [session.commit, ...parents]);

    await this.landings.withLock(landing, async (present, locked) => {
      // Signing can take long, so the last word is spoken under the lock, on the very content of the commit.
      if (isSameContent(present, session) && (await this.gate.evaluate(present)).gate.open)
        await this.landings.recordIntent(locked, to);
    });
    if (landing.status !== 'MOVING') return 'progressed';

    const result = await repository.land({ branch: landing.branch, from, to });
    if (result.outcome === 'landed') {
      await repository.followSubmodules(store, { branch: landing.branch, from, to });
      return { moved: to };
    }
    if (result.outcome === 'moved') return this.requeue(landing);
    return this.block(landing, {
      code: 'TARGET_BUSY',
      message: result.reason,
      nextAction: result.nextAction,
    });
  }

  private async recover(landing: LandingEntity, { project }: HeldWorkspace): Promise<Step> {
    const { branch, fromCommit: from, toCommit: to } = landing;
    if (from === null || to === null) throw new Error(`Landing ${landing.id} is moving without an intent.`);
    const repository = await this.stores.repository(project);
    const outcome = await repository.recoverLanding({ branch, from, to });
    return outcome === 'landed' ? { moved: to } : this.requeue(landing);
  }

  private async requeue(landing: LandingEntity): Promise<Step> {
    await this.landings.requeue(landing);
    return 'progressed';
  }

  /** The queue behind it must go on, so a landing that fails steps aside and says why. */
  private async giveUp({ id, sessionId }: LandingEntity, held: HeldWorkspace, error: unknown): Promise<Step> {
    // Read again: an intent whose transaction failed is still in memory, and recovering it would push.
    const [landing] = await this.landings.active({ sessionId });
    if (landing?.id !== id) return 'progressed';
    const recovered = landing.status === 'MOVING' ? await this.recover(landing, held) : null;
    if (recovered && recovered !== 'progressed') return recovered;
    return this.block(landing, {
      code: 'COMMIT_FAILED',
      message: messageOf(error),
      nextAction: `Once that is mended, ${retry(landing)}`,
    });
  }

  private async block(landing: LandingEntity, obstacle: Obstacle): Promise<Step> {
    await this.landings.stop(landing, `The landing stopped. ${obstacle.message}`, obstacle);
    return 'progressed';
  }
}

function retry({ sessionId }: LandingEntity): string {
  return `try again with \`countersign land ${shortId(sessionId)}\`.`;
}
