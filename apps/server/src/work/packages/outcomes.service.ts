import {
  chunkOutcome,
  debtStatusOf,
  deliveryIn,
  kindsOfParts,
  replayHistory,
  wantedChunks,
  type BranchCommit,
  type ChunkOutcome,
  type DebtStatus,
  type Delivery,
  type LandedSession,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { readOnce, rowsWith } from '../../platform/database/batched-reads';
import { Database } from '../../platform/database/database';
import { DeliveriesService } from '../../record/undo/deliveries.service';
import { ChunkEntity, WorkPackageEntity } from './work-package.entity';
import { WorkPackagesService } from './work-packages.service';

interface Replayed {
  branch: string;
  /** Null when the branch cannot be read. */
  isThere: Map<string, boolean> | null;
}

interface PackageOutcomes {
  /** Of the package as a whole, on its target. */
  delivery: Delivery;
  /** Where its chunks were looked for. Null until it is approved. */
  heldOn: string | null;
  outcomeOf: (chunk: ChunkEntity) => ChunkOutcome;
  deliveryOf: (session: SessionEntity) => Delivery;
}

/** What has become of a package and its chunks, as git has it now. Every report, debt and requirement asks here. */
@Injectable()
export class OutcomesService {
  constructor(
    private readonly database: Database,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly deliveries: DeliveriesService,
    private readonly packages: WorkPackagesService,
  ) {}

  of(workPackageId: string): Promise<PackageOutcomes> {
    return readOnce(`outcomes ${workPackageId}`, async () =>
      this.read(await this.packages.get(workPackageId)),
    );
  }

  /** A chunk is wherever its package has taken it. */
  async ofSession(session: SessionEntity): Promise<Delivery> {
    if (session.workPackageId === null || session.landedCommit === null)
      return this.deliveries.ofSession(session);
    return (await this.of(session.workPackageId)).deliveryOf(session);
  }

  async ofDebt(chunkId: string): Promise<DebtStatus> {
    const [chunk] = await rowsWith(this.database.repository(ChunkEntity), 'id', chunkId);
    if (!chunk) return 'OPEN';
    const { id, status, branch } = await this.packages.get(chunk.workPackageId);
    const { outcomeOf, heldOn } = await this.of(id);
    const outcomes = new Map((await this.chunksOf(id)).map((one) => [one.definition.key, outcomeOf(one)]));
    return debtStatusOf(
      kindsOfParts(outcomes, chunk.definition.key),
      status === 'CANCELLED' && heldOn === branch,
    );
  }

  /** Whether a chunk was undone or brought back on the package's branch after the final review took it. */
  async hasOutdated(workPackage: WorkPackageEntity, { mergeHead }: SessionEntity): Promise<boolean> {
    const project = await this.projects.get(workPackage.projectId);
    const head = await this.deliveries.head(project, workPackage.branch ?? '');
    if (head === null || mergeHead === null || head === mergeHead) return false;
    const ids = (await this.chunksOf(workPackage.id)).flatMap(({ sessionId }) => sessionId ?? []);
    const landed = await this.deliveries.withUndos(ids);
    const at = async (commit: string): Promise<Map<string, boolean>> =>
      replayHistory(
        await this.deliveries.history(project, workPackage.baseCommit ?? '', commit, landed),
        landed,
      );
    const [then, now] = [await at(mergeHead), await at(head)];
    return ids.some((id) => then.get(id) !== now.get(id));
  }

  private async read(workPackage: WorkPackageEntity): Promise<PackageOutcomes> {
    const { id, projectId, reviewSessionId, setAside } = workPackage;
    const project = await this.projects.get(projectId);
    const chunks = await this.chunksOf(id);
    const ids = chunks.flatMap(({ sessionId }) => sessionId ?? []);
    const review = reviewSessionId === null ? null : await this.sessions.get(reviewSessionId);
    const target = workPackage.targetBranch ?? project.targetBranch;

    const landed = (await this.deliveries.withUndos(review ? [...ids, review.id] : ids)).map((session) =>
      session.id === review?.id ? { ...session, merges: ids } : session,
    );
    // A report is still worth reading when its repository is out of reach.
    const { branch, isThere } = await this.replay(project, workPackage, review, landed).catch(() => ({
      branch: review?.landedCommit ? target : (workPackage.branch ?? target),
      isThere: null,
    }));

    const wanted = new Set(wantedChunks(chunks, setAside).map((chunk) => chunk.id));
    return {
      delivery: deliveryIn(isThere, review?.landedCommit ? branch : target, review),
      heldOn: workPackage.branch && branch,
      deliveryOf: (session) => deliveryIn(isThere, branch, session),
      outcomeOf: ({ id: chunkId, definition, sessionId }) => {
        const session = landed.find((one) => one.id === sessionId);
        return chunkOutcome({
          // As it was when git was read.
          status: chunks.find((one) => one.id === chunkId)?.status ?? 'BACKLOG',
          isSetAside: setAside.includes(definition.key) && !wanted.has(chunkId),
          parts: chunks
            .filter(({ splitFrom }) => splitFrom === definition.key)
            .map((part) => part.definition.key),
          delivery: deliveryIn(
            isThere,
            branch,
            session ? { id: session.id, landedCommit: session.commit } : null,
          ),
        });
      },
    };
  }

  private async replay(
    project: ProjectEntity,
    { status, branch, targetBranch, baseCommit }: WorkPackageEntity,
    review: SessionEntity | null,
    landed: LandedSession[],
  ): Promise<Replayed> {
    if (branch === null || targetBranch === null || baseCommit === null || landed.length === 0)
      return { branch: branch ?? project.targetBranch, isThere: new Map() };
    const historyOf = async (head: string | null): Promise<BranchCommit[]> =>
      head === null ? [] : this.deliveries.history(project, baseCommit, head, landed);

    if (review?.landedCommit || status === 'CANCELLED') {
      const target = await this.deliveries.target(project, targetBranch);
      const history = await historyOf(target.head);
      const named = replayHistory(history, landed);
      // The chunks' own commits are not on the target when the package landed as a single commit.
      if (review && named.has(review.id)) {
        const merged = review.deletedAt ? await this.deliveries.head(project, branch) : review.mergeHead;
        history.unshift(...(await historyOf(merged)));
      }
      // A cancelled package's branch may have been merged by hand.
      if (review?.landedCommit || landed.some(({ id }) => named.has(id)))
        return { ...target, isThere: await this.deliveries.standing(project, target.head, history, landed) };
    }
    const head = await this.deliveries.head(project, branch);
    return { branch, isThere: await this.deliveries.standing(project, head, await historyOf(head), landed) };
  }

  private chunksOf(workPackageId: string): Promise<ChunkEntity[]> {
    return rowsWith(this.database.repository(ChunkEntity), 'workPackageId', workPackageId, { rank: 'ASC' });
  }
}
