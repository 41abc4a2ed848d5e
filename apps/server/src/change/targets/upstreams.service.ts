import { CountersignError, describeLag, hasEnded, plural, shortId } from '@countersign/core';
import { History, type UpstreamLag } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import type { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { requireUsersBranch } from '../../base/projects/rules.service';
import { isLost, StoresService } from '../../base/projects/stores.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import { Database } from '../../platform/database/database';
import { MergesService } from '../checkpoints/merges.service';
import { TargetsService } from '../checkpoints/targets.service';
import { StartService } from '../lifecycle/start.service';
import { ChecksService } from '../validations/checks.service';
import { FastForwards } from './fast-forwards';
import type { LagModel, SyncTargetInput, TargetSync } from './target.model';

/** Where the user stands in their repository, and the way to bring a target up to what they have fetched. */
@Injectable()
export class UpstreamsService {
  constructor(
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly targets: TargetsService,
    private readonly starter: StartService,
    private readonly merges: MergesService,
    private readonly checks: ChecksService,
    private readonly fastForwards: FastForwards,
  ) {}

  async checkedOutBranch(project: ProjectEntity): Promise<string | null> {
    if (project.url !== null || isLost(project)) return null;
    return (await this.stores.repository(project)).checkedOutBranch().catch(() => null);
  }

  async lag(project: ProjectEntity, branch: string): Promise<LagModel | null> {
    const lag = await this.targets.lagOf(project, branch);
    return lag && describe(branch, lag);
  }

  async lagBehind({ status, projectId, targetBranch, mergeHead }: SessionEntity): Promise<LagModel | null> {
    if (hasEnded(status)) return null;
    const lag = await this.targets.lagOf(await this.projects.get(projectId), targetBranch);
    return lag && lag.upstreamHead !== mergeHead ? describe(targetBranch, lag) : null;
  }

  async sync({ projectId, targetBranch }: SyncTargetInput): Promise<TargetSync> {
    const project = await this.projects.get(projectId);
    const branch = requireUsersBranch(targetBranch ?? project.targetBranch);
    return this.fastForwards.inTurn(project, branch, async () => {
      await this.stores.branchHead(project, branch);
      const lag = project.url === null ? await (await this.stores.repository(project)).lagOf(branch) : null;
      if (!lag) return { message: `${branch} lacks nothing that was fetched.`, session: null };
      if (lag.ahead === 0) {
        await this.fastForwards.perform(project, branch, lag);
        const message = `Brought ${branch} up to ${lag.upstream}, by ${plural(lag.behind, 'commit')}.`;
        return { message, session: null };
      }
      if ((await this.stores.forgeHead(project, branch)) !== null) {
        const message = `${describeLag(branch, lag)}. Work starts from the forge's ${branch}, so yours is left for you to rebase.`;
        return { message, session: null };
      }
      const session = await this.mergingSession(project, branch, lag);
      const message = `${describeLag(branch, lag)}. Session ${shortId(session.id)} merges the two, and ${branch} moves when it lands.`;
      return { message, session };
    });
  }

  /** A merge makes a tree that no one has checked, so it goes through the gate. Asking again gives the same session. */
  private async mergingSession(
    project: ProjectEntity,
    branch: string,
    lag: UpstreamLag,
  ): Promise<SessionEntity> {
    const { head, upstreamHead, upstream } = lag;
    const underWay = await this.database
      .repository(SessionEntity)
      .findOneBy({ projectId: project.id, targetBranch: branch, mergeHead: upstreamHead, endedAt: IsNull() });
    if (underWay) return underWay;
    await this.stores.keepBase(project, upstreamHead);
    const baseCommit = await History.ofStore(await this.stores.of(project)).mergeBase(head, upstreamHead);
    if (baseCommit === null) {
      const message = `${branch} and ${upstream} share no history. Choose another upstream with \`git branch --set-upstream-to\`.`;
      throw new CountersignError('CONFLICT', message);
    }
    await this.stores.keepBase(project, baseCommit);
    const { id } = await this.starter.start(
      { projectId: project.id, prompt: `Merge ${upstream} into ${branch}` },
      { targetBranch: branch, merging: { head: upstreamHead, baseCommit } },
    );
    const session = await this.merges.mergeTarget(id);
    if (session.conflicts.length === 0) await this.checks.queueRequired(session);
    return session;
  }
}

function describe(branch: string, lag: UpstreamLag): LagModel {
  return { ...lag, branch, message: `${describeLag(branch, lag)}.` };
}
