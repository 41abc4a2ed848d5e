import {
  CountersignError,
  deliveryIn,
  replayHistory,
  type BranchCommit,
  type Delivery,
  type LandedSession,
} from '@countersign/core';
import { type Change, History, Removals } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { StoresService } from '../../base/projects/stores.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import { readOnce } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { Memo } from '../../platform/memo';

const WITH_UNDOS = `
  WITH RECURSIVE family (id, undoes) AS (
    SELECT unnest($1::uuid[]), NULL::uuid
    UNION SELECT session_id, undone_session_id FROM undos JOIN family ON family.id = undone_session_id
  )
  SELECT id, landed_commit AS commit, undoes FROM family JOIN sessions USING (id) WHERE landed_commit IS NOT NULL`;

/** Reads from git whether what has landed is still on its branch. */
@Injectable()
export class DeliveriesService {
  private readonly landings = new Memo<BranchCommit[]>(200);
  private readonly ancestors = new Memo<boolean>(2000);
  private readonly changes = new Memo<Change>(2000);
  private readonly removed = new Memo<string[]>(200);

  constructor(
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly stores: StoresService,
  ) {}

  async ofSession(session: SessionEntity): Promise<Delivery> {
    if (session.landedCommit === null) return deliveryIn(null, session.targetBranch, session);
    const project = await this.projects.get(session.projectId);
    const landed = await this.withUndos([session.id]);
    try {
      const { branch, head } = await this.target(project, session.targetBranch);
      const history = await this.history(project, session.baseCommit, head, landed);
      return deliveryIn(await this.standing(project, head, history, landed), branch, session);
    } catch {
      // A report is still worth reading when its repository is out of reach.
      return deliveryIn(null, session.targetBranch, session);
    }
  }

  /** What `replayHistory` says, less the sessions of which later commits have left nothing at `head`. */
  async standing(
    project: ProjectEntity,
    head: string | null,
    history: readonly BranchCommit[],
    landed: readonly LandedSession[],
  ): Promise<Map<string, boolean>> {
    const isThere = replayHistory(history, landed);
    // After a rebase, the commit on the branch is not the one that landed.
    const commitOf = ({ id, commit }: LandedSession): string =>
      history.findLast((one) => one.id === commit || one.sessionId === id)?.id ?? commit;
    const commits = landed
      .filter(({ id }) => isThere.get(id))
      .map(commitOf)
      .filter((commit) => commit !== head);
    if (head === null || commits.length === 0) return isThere;
    const removed = await this.removed.get(`${head} ${commits.join()}`, async () => {
      const removals = new Removals(await this.stores.of(project));
      const changes: Change[] = [];
      for (const commit of commits)
        changes.push(await this.changes.get(commit, () => removals.changeOf(commit)));
      return removals.among(changes, head);
    });
    for (const session of landed) if (removed.includes(commitOf(session))) isThere.delete(session.id);
    return isThere;
  }

  /** Those of the sessions that have landed, and all that undid them, or undid those. */
  async withUndos(sessionIds: readonly string[]): Promise<LandedSession[]> {
    const rows = await this.database.query<Omit<LandedSession, 'merges'>>(WITH_UNDOS, [sessionIds]);
    return rows.map((row) => ({ ...row, merges: [] }));
  }

  /** Null when the branch is gone. */
  head(project: ProjectEntity, branch: string): Promise<string | null> {
    return readOnce(`present head ${project.id} ${branch}`, () =>
      this.stores.branchHead(project, branch).catch((error: unknown) => {
        if (error instanceof CountersignError && error.code === 'NOT_FOUND') return null;
        throw error;
      }),
    );
  }

  /** A target that is gone was probably merged or renamed, so the project's own stands in for it. */
  async target(project: ProjectEntity, branch: string): Promise<{ branch: string; head: string }> {
    const head = await this.head(project, branch);
    if (head !== null) return { branch, head };
    return {
      branch: project.targetBranch,
      head: await this.stores.branchHead(project, project.targetBranch),
    };
  }

  async history(
    project: ProjectEntity,
    base: string,
    head: string,
    landed: readonly LandedSession[],
  ): Promise<BranchCommit[]> {
    const history = History.ofStore(await this.stores.of(project));
    const commits = await this.landings.get(`${base} ${head}`, () => history.landingsBetween(base, head));

    // Whoever merges a pull request can write a message without the trailer.
    const unnamed: BranchCommit[] = [];
    for (const { id, commit } of landed) {
      if (commits.some((one) => one.id === commit || one.sessionId === id)) continue;
      if (await this.ancestors.get(`${head} ${commit}`, () => history.contains(head, commit)))
        unnamed.push({ id: commit, sessionId: id, reverts: null });
    }
    return [...unnamed, ...commits];
  }
}
