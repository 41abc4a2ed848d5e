import { CountersignError, pollDelayMs, shortId } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ForgesService } from '../../base/forges/forges.service';
import { ProjectsService } from '../../base/projects/projects.service';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SESSION_ENDED, SessionsService } from '../../base/sessions/sessions.service';
import { LandingsService, PULL_REQUEST_QUEUE } from '../../change/landing/landings.service';
import type { PullRequestEntity } from '../../change/landing/pull-request.entity';
import { Database } from '../../platform/database/database';
import { Jobs } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { Redaction } from '../../platform/redaction';
import { PullRequestSteps } from './pull-request-steps';
import { PullRequestsService } from './pull-requests.service';
import { ownBranchOf } from './session-branches';

const WORKERS = 4;
/** A target that never rests, or a forge that is slow to show a step's effect, must not make a job spin. */
const MOST_STEPS = 8;
const POLL_WITHOUT_FORGE_MS = 10_000;

const UNFINISHED = `
  SELECT session_id AS id FROM pull_requests WHERE NOT is_settled
  UNION SELECT session_id FROM landings WHERE status = 'PROPOSED'`;

/** Follows each pull request until it is settled. It polls, so the server needs no public address. */
@Injectable()
export class PullRequestJob implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly secrets: ProjectSecrets,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly forges: ForgesService,
    private readonly landings: LandingsService,
    private readonly pullRequests: PullRequestsService,
    private readonly steps: PullRequestSteps,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(PULL_REQUEST_QUEUE, WORKERS, async ({ sessionId, lookAt }, signal) => {
      const session = await this.sessions.find(sessionId);
      if (session)
        await this.pullRequests.inTurn(session, () => this.follow(session, lookAt, signal), signal);
    });
    const events = [
      'validation.finished',
      'review.recorded',
      'session.driver_changed',
      ...SESSION_ENDED,
    ] as const;
    this.journal.subscribe(events, async ({ id }) => {
      if (await this.pullRequests.unsettled(id)) await this.landings.wakePullRequest(id);
    });
    this.journal.subscribe(['work.resumed'], () => this.wakeAll());
    this.jobs.onStart(() => this.wakeAll());
  }

  private async wakeAll(): Promise<void> {
    for (const { id } of await this.database.query<{ id: string }>(UNFINISHED))
      await this.landings.wakePullRequest(id);
  }

  private async follow(
    session: SessionEntity,
    lookAt: number | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const { id } = session;
    const known = await this.pullRequests.unsettled(id);
    if (
      known ? lookAt !== undefined && lookAt !== known.lookAt?.getTime() : !(await this.landings.proposed(id))
    )
      return;
    if (!known) await this.pullRequests.create(id, { remote: null, branch: ownBranchOf(session) });

    let isMoving = true;
    for (let count = 0; isMoving && count < MOST_STEPS; count++) {
      signal.throwIfAborted();
      const row = await this.pullRequests.unsettled(id);
      if (!row) return;
      isMoving = await this.secrets.withinSession(id, () => this.step(row));
    }
    await this.schedule(session);
  }

  private async step(row: PullRequestEntity): Promise<boolean> {
    const landing = await this.landings.proposed(row.sessionId);
    try {
      const isMoving = await this.steps.step(row, await this.sessions.get(row.sessionId), landing);
      await this.noteProblem(row, null);
      return isMoving;
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      const message = this.redaction.text(error.message);
      await this.noteProblem(row, message);
      if (!landing) return false;
      // What the forge has merged cannot step aside, whatever went wrong since.
      if (error.code === 'UNAVAILABLE' || row.state === 'MERGED') {
        const nextAction = 'Countersign keeps trying, and goes on by itself once that is over.';
        await this.landings.noteObstacle(landing, { code: 'FORGE_UNAVAILABLE', message, nextAction });
      } else {
        const nextAction = `Once that is mended, try again with \`countersign land ${shortId(row.sessionId)}\`.`;
        await this.landings.stop(landing, `The landing stopped. ${message}`, {
          code: 'FORGE_REFUSED',
          message,
          nextAction,
        });
      }
      return false;
    }
  }

  private async noteProblem(row: PullRequestEntity, problem: string | null): Promise<void> {
    if (problem === row.problem) return;
    const summary =
      problem === null
        ? 'The pull request is followed again.'
        : `The pull request cannot be followed. ${problem}`;
    // An outage is one event, however its wording changes.
    if (problem !== null && row.problem !== null) await this.pullRequests.update(row, { problem });
    else await this.pullRequests.change(row, { problem }, { type: 'pull_request.changed', summary });
  }

  private async schedule({ id: sessionId, projectId, targetBranch }: SessionEntity): Promise<void> {
    const row = await this.pullRequests.unsettled(sessionId);
    if (
      !row ||
      (row.number === null && row.headCommit === null && !(await this.landings.proposed(sessionId)))
    )
      return;
    const link = await this.forges.linkOf(await this.projects.get(projectId), targetBranch).catch(() => null);
    const pollMs = link?.server.settings.poll ?? POLL_WITHOUT_FORGE_MS;
    const lookAt = new Date(Date.now() + pollDelayMs(pollMs, Date.now() - row.changedAt.getTime()));
    await this.database.transaction(async () => {
      await this.pullRequests.update(row, { lookAt });
      await this.jobs.enqueue(PULL_REQUEST_QUEUE, { sessionId, lookAt: lookAt.getTime() }, lookAt);
    });
  }
}
