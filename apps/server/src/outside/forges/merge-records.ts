import { CountersignError, hasEnded, shortId } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { TurnsService } from '../../agents/conversations/turns.service';
import { ForgeTargets } from '../../base/forges/forge-targets';
import { ForgesService } from '../../base/forges/forges.service';
import { StoresService } from '../../base/projects/stores.service';
import { NotesService } from '../../base/sessions/notes.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { type HeldWorkspace, WorkspacesService } from '../../change/checkpoints/workspaces.service';
import type { LandingEntity } from '../../change/landing/landing.entity';
import { LandingsService } from '../../change/landing/landings.service';
import { Redaction } from '../../platform/redaction';
import { ReceiptsService } from '../../record/receipts/receipts.service';
import { Outbox } from '../notifications/outbox';
import { type Merge, MergedTrees } from './merged-trees';
import { type OpenVisit, PullRequestsService } from './pull-requests.service';

/** After a merge, whoever made it: signs for the real commit, or says loudly that something unchecked landed. */
@Injectable()
export class MergeRecords {
  constructor(
    private readonly redaction: Redaction,
    private readonly stores: StoresService,
    private readonly sessions: SessionsService,
    private readonly notes: NotesService,
    private readonly forges: ForgesService,
    private readonly forgeTargets: ForgeTargets,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly landings: LandingsService,
    private readonly turns: TurnsService,
    private readonly receipts: ReceiptsService,
    private readonly outbox: Outbox,
    private readonly trees: MergedTrees,
    private readonly pullRequests: PullRequestsService,
  ) {}

  async settle(visit: OpenVisit, session: SessionEntity): Promise<void> {
    const { row, pull, project, target } = visit;
    const commit = pull.mergedCommit;
    if (commit === null)
      throw new CountersignError(
        'UNAVAILABLE',
        `The forge has yet to name the commit that it merged #${pull.number} as.`,
      );
    if (row.state !== 'MERGED') {
      const summary = `The forge merged pull request #${pull.number} as ${commit.slice(0, 8)}.`;
      const changes = { state: 'MERGED', mergedCommit: commit, isQueued: false } as const;
      await this.pullRequests.change(row, changes, {
        type: 'pull_request.merged',
        summary,
        data: { commit },
      });
    }
    if (pull.base !== target) return this.settleElsewhere(visit);
    if (hasEnded(session.status)) return this.settleEnded(visit, session, commit);

    await this.workspaces.hold(session.id, async (held) => {
      const landing = await this.landingOf(visit, held);
      if (!landing) return;
      const merge = await this.trees.read(visit, held, commit);
      const judgement = await this.trees.judge(visit, held, merge);
      if (judgement === 'CHECKING')
        return this.landings.noteWait(
          landing,
          `Pull request #${pull.number} was merged onto a newer ${target}, and that is being checked.`,
        );
      if (judgement === 'CHECKED') await this.sign(visit, held.session, merge);
      else await this.holdWhatLanded(held, merge);
      await this.forgeTargets.refreshIfReachable(project, target);
      await this.landings.withLock(landing, async (present) => {
        await this.sessions.update(present, { obstacle: null });
        await this.finish(visit, judgement === 'CHECKED' ? null : judgement.unchecked);
        await this.landings.complete(landing, commit);
      });
    });
  }

  /** Null while another landing is on its way out of the queue. */
  private async landingOf(
    { row, project, pull }: OpenVisit,
    held: HeldWorkspace,
  ): Promise<LandingEntity | null> {
    const proposed = await this.landings.proposed(row.sessionId);
    if (proposed || held.session.status !== 'OPEN') return proposed;
    for (const { id } of await this.turns.unfinished({ sessionId: row.sessionId }))
      await this.turns.cancel(id);
    const { number, tree } = await this.checkpoints.capture(held);
    const landing = await this.sessions.withLock(row.sessionId, async (session) => {
      if (session.status !== 'OPEN') return null;
      if (row.proposals.length > 0 && !row.proposals.some(({ content }) => content.tree === tree)) {
        const message = `Pull request #${pull.number} was merged while work went on here. Checkpoint ${number} keeps that work.`;
        await this.notes.addNote({ sessionId: session.id, level: 'WARNING', message });
      }
      return this.landings.acceptMerge(session, project.repositoryId);
    });
    held.session = await this.sessions.get(row.sessionId);
    return landing;
  }

  /** So that the session's diff shows, and its undo takes back, what really landed. */
  private async holdWhatLanded(held: HeldWorkspace, { commit, tree, before }: Merge): Promise<void> {
    if (held.session.tree === tree && held.session.baseCommit === before) return;
    await this.checkpoints.moveTo(held, tree, {
      kind: 'MERGE',
      description: `What the forge merged as ${commit.slice(0, 8)}`,
      base: { baseCommit: before, baseTree: await held.store.treeOf(before) },
      conflicts: [],
    });
  }

  /** An action opened it for work that had landed here already, or that was given up. */
  private async settleEnded(visit: OpenVisit, session: SessionEntity, commit: string): Promise<void> {
    if (session.landedCommit === null) return this.finish(visit, 'Its session had ended without a landing.');
    const merge = await this.trees.read(
      visit,
      { session, store: await this.stores.of(visit.project) },
      commit,
    );
    if (merge.tree !== session.tree) return this.finish(visit, 'Its tree is not the one that landed here.');
    if (commit !== session.landedCommit) await this.sign(visit, session, merge);
    return this.finish(visit, null);
  }

  private settleElsewhere(visit: OpenVisit): Promise<void> {
    const message = `It was aimed at ${visit.pull.base} on the forge, and was checked for ${visit.target}.`;
    return this.sessions.withLock(visit.row.sessionId, async ({ id }) => {
      await this.finish(visit, message);
      const landing = await this.landings.proposed(id);
      const nextAction = `To land it on ${visit.target} too: \`countersign land ${shortId(id)}\`.`;
      if (landing)
        await this.landings.stop(landing, `The landing stopped. ${message}`, {
          code: 'FORGE_REFUSED',
          message,
          nextAction,
        });
    });
  }

  private async sign(
    { base, fork, pull, target }: OpenVisit,
    session: SessionEntity,
    { commit, rebased }: Merge,
  ): Promise<void> {
    const { remote } = fork.path === base.path || (await base.pulls.policy(target)).canWrite ? base : fork;
    const pullRequest = { url: pull.url, head: pull.head, rebased };
    await this.receipts.share(session, await this.forges.transport(remote), { commit, pullRequest });
  }

  private finish({ row, pull }: OpenVisit, why: string | null): Promise<void> {
    if (why === null) return this.pullRequests.update(row, { isSettled: true, problem: null });
    const { sessionId } = row;
    const title = `Unchecked code landed on ${pull.base}`;
    const unchecked = this.redaction.text(
      `Pull request #${pull.number} was merged as ${pull.mergedCommit?.slice(0, 8) ?? ''}, which has no receipt. ${why}`,
    );
    const summary = `${title}. ${unchecked}`;
    return this.sessions.withLock(sessionId, async () => {
      await this.pullRequests.change(
        row,
        { isSettled: true, problem: null, unchecked },
        { type: 'pull_request.unchecked', summary },
      );
      await this.notes.addNote({ sessionId, level: 'ERROR', message: summary });
      await this.outbox.post({ kind: 'INSIGHT', title, body: unchecked, path: `/sessions/${sessionId}` });
    });
  }
}
