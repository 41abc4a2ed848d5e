import { type BranchPolicy, CountersignError } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Invalidations } from '../../platform/live/invalidations';
import type { ProjectEntity } from '../projects/project.entity';
import { OWN_BRANCHES, RulesService } from '../projects/rules.service';
import { StoresService } from '../projects/stores.service';
import { type ForgeLink, ForgesService } from './forges.service';

/** Keeps the fact that `StoresService.forgeHead` reads: which targets take pull requests, and where the forge has them. */
@Injectable()
export class ForgeTargets {
  constructor(
    private readonly database: Database,
    private readonly invalidations: Invalidations,
    private readonly stores: StoresService,
    private readonly rules: RulesService,
    private readonly forges: ForgesService,
  ) {}

  /** Asks the forge, and says whether the project's own rules send the branch's changes through pull requests. */
  async refresh(project: ProjectEntity, branch: string): Promise<boolean> {
    if (branch.startsWith(OWN_BRANCHES) || (await this.forges.servers()).size === 0) return false;
    const link = await this.forges.linkOf(project, branch);
    const policy = link && (await this.policyIfFollowed(project, link, branch));
    if (link && policy) await this.follow(project, link, branch, policy.head);
    else
      await this.database.query('DELETE FROM forge_branches WHERE repository_id = $1 AND branch = $2', [
        project.repositoryId,
        branch,
      ]);
    return policy !== null;
  }

  /** Work can start while the forge is out of reach, from where it last had the branch. */
  async refreshIfReachable(project: ProjectEntity, branch: string): Promise<void> {
    await this.refresh(project, branch).catch((error: unknown) => {
      if (!(error instanceof CountersignError)) throw error;
    });
  }

  /** Makes the store hold the branch's head on the forge, whether or not the branch is followed. */
  async see(project: ProjectEntity, link: ForgeLink, branch: string, head: string): Promise<void> {
    if ((await this.stores.forgeHead(project, branch)) !== null)
      await this.follow(project, link, branch, head);
    else await this.forges.fetch(project, link, head, await this.stores.ownHead(project, branch));
  }

  /** The user's own copy of the rules decides, since the answer decides where the rules in force are read. */
  private async policyIfFollowed(
    project: ProjectEntity,
    link: ForgeLink,
    branch: string,
  ): Promise<BranchPolicy | null> {
    const head = await (project.url === null
      ? this.stores.ownHead(project, branch)
      : this.stores.recentHead(project, branch));
    const { landing } = (await this.rules.at(project, head)).config;
    if (landing === 'direct') return null;
    const policy = await link.pulls.policy(branch).catch((error: unknown) => {
      // A branch that was never pushed is not protected.
      if (landing === 'auto' && error instanceof CountersignError && error.code === 'NOT_FOUND') return null;
      throw error;
    });
    return policy && (policy.isProtected || landing === 'pull-request') ? policy : null;
  }

  private async follow(project: ProjectEntity, link: ForgeLink, branch: string, head: string): Promise<void> {
    const before = await this.stores.forgeHead(project, branch);
    if (head === before) return;
    await this.forges.fetch(project, link, head, before ?? (await this.stores.ownHead(project, branch)));
    await this.database.query(
      'INSERT INTO forge_branches VALUES ($1, $2, $3) ON CONFLICT (repository_id, branch) DO UPDATE SET head = $3',
      [project.repositoryId, branch, head],
    );
    await this.invalidations.publish({ kind: 'project', id: project.id, version: Date.now() });
  }
}
