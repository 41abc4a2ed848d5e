import { History, type UpstreamLag } from '@countersign/workspace';
import type { Evidence } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Any, Like } from 'typeorm';
import { ProjectEntity } from '../../base/projects/project.entity';
import { OWN_BRANCHES } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import { readOnce } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { Memo } from '../../platform/memo';
import type { HeldWorkspace } from './workspaces.service';

/** The only other session that merges a branch is a package's final review. */
export function mergesUpstream({ mergeHead, workPackageId }: SessionEntity): boolean {
  return mergeHead !== null && workPackageId === null;
}

/** How a session stands to its target branch's history. */
@Injectable()
export class TargetsService {
  private readonly related = new Memo<boolean>(2000);

  constructor(
    private readonly database: Database,
    private readonly stores: StoresService,
  ) {}

  async position(
    project: ProjectEntity,
    { targetBranch, baseCommit }: SessionEntity,
  ): Promise<Evidence['target']> {
    const read = readOnce(`head ${project.id} ${targetBranch}`, () =>
      this.stores.recentHead(project, targetBranch),
    );
    // A branch that has gone is reported by the rules or the landing, with the next step.
    const head = await read.catch(() => null);
    if (head === baseCommit) return 'AT_BASE';
    return head === null || (await this.isSameRepository(project, baseCommit, head)) ? 'MOVED' : 'UNRELATED';
  }

  /** A remote is its own upstream. A repository that cannot be read is reported by the rules. */
  async lagOf(project: ProjectEntity, branch: string): Promise<UpstreamLag | null> {
    if (project.url !== null || branch.startsWith(OWN_BRANCHES)) return null;
    // Work on a branch that takes pull requests starts from the forge's head.
    if ((await this.stores.forgeHead(project, branch)) !== null) return null;
    return readOnce(`lag ${project.repositoryId} ${branch}`, async () => {
      const config = await (await this.stores.of(project)).source.config();
      const hasNoUpstream = config.isSameEverywhere && config.get(`branch.${branch}.merge`) === undefined;
      return hasNoUpstream ? null : (await this.stores.repository(project)).lagOf(branch);
    }).catch(() => null);
  }

  /** A history that was rewritten from its root shares no commit either, but its repository still holds the old ones. */
  async isSameRepository(project: ProjectEntity, baseCommit: string, head: string): Promise<boolean> {
    const history = History.ofStore(await this.stores.of(project));
    if (await this.related.get(`${baseCommit} ${head}`, () => history.areRelated(baseCommit, head)))
      return true;
    return project.url === null && History.ofRepository(project.root).has(baseCommit);
  }

  /**
   * The parents of the session's commit. A package's branch is among them only while all that it would bring into
   * history has landed on it through a gate: not a commit that was made by hand, or that the target has dropped.
   */
  async parentsOf({ session, store }: Pick<HeldWorkspace, 'session' | 'store'>): Promise<string[]> {
    const { baseCommit, mergeHead } = session;
    if (mergeHead === null) return [baseCommit];
    const brought = await History.ofStore(store).idsBetween(baseCommit, mergeHead);
    // An upstream's commits are the user's own, and must come in as they are.
    if (mergesUpstream(session)) return brought.length > 0 ? [baseCommit, mergeHead] : [baseCommit];
    const landed = await this.database.repository(SessionEntity).countBy({
      projectId: session.projectId,
      landedCommit: Any(brought),
      targetBranch: Like(`${OWN_BRANCHES}%`),
    });
    return landed === brought.length ? [baseCommit, mergeHead] : [baseCommit];
  }
}
