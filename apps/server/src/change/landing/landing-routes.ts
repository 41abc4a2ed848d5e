import { CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { ForgeTargets } from '../../base/forges/forge-targets';
import { ForgesService } from '../../base/forges/forges.service';
import { ProjectsService } from '../../base/projects/projects.service';
import { OWN_BRANCHES } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { Database } from '../../platform/database/database';
import { AssessmentsService } from '../gate/assessments.service';
import { PullRequestEntity } from './pull-request.entity';

/** Decides whether a session lands directly or through a pull request. It may ask the forge, so hold no lock. */
@Injectable()
export class LandingRoutes {
  constructor(
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
    private readonly forges: ForgesService,
    private readonly forgeTargets: ForgeTargets,
    private readonly assessments: AssessmentsService,
  ) {}

  /** It fails where a pull request is wanted and no forge is set up, and never lands directly instead. */
  async takesPullRequest(session: SessionEntity, isAsked: boolean): Promise<boolean> {
    const { targetBranch } = session;
    // A chunk lands on its package's own branch. The final review is what reaches the target.
    if (targetBranch.startsWith(OWN_BRANCHES)) return false;
    const project = await this.projects.get(session.projectId);
    const { parts } = await this.assessments.assess(session);
    const modes = parts.map(({ rules }) => rules.config.landing);
    if (isAsked || modes.includes('pull-request') || (await this.hasOpenOne(session))) {
      await this.forges.requireLink(project, targetBranch);
      return true;
    }
    if ((await this.stores.forgeHead(project, targetBranch)) !== null) {
      // What is known holds through an outage, which the pull request then waits out.
      await this.forgeTargets.refreshIfReachable(project, targetBranch);
      if ((await this.stores.forgeHead(project, targetBranch)) !== null) return true;
    }
    try {
      if (await this.forgeTargets.refresh(project, targetBranch)) return true;
      const hasOwnMode = parts.some(({ label, rules }) => label !== '' && rules.config.landing === 'auto');
      const link = hasOwnMode ? await this.forges.linkOf(project, targetBranch) : null;
      return link !== null && (await link.pulls.policy(targetBranch)).isProtected;
    } catch (cause) {
      if (cause instanceof CountersignError && cause.code === 'NOT_FOUND') return false;
      if (!(cause instanceof CountersignError) || cause.code !== 'UNAVAILABLE') throw cause;
      const message = `Only the forge knows whether ${targetBranch} is protected, and so how to land. ${cause.message}`;
      throw new CountersignError('UNAVAILABLE', message, { cause });
    }
  }

  private hasOpenOne({ id: sessionId }: SessionEntity): Promise<boolean> {
    return this.database
      .repository(PullRequestEntity)
      .existsBy({ sessionId, state: 'OPEN', number: Not(IsNull()) });
  }
}
