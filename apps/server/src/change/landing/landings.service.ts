import {
  CountersignError,
  describeBlockers,
  LANDING_TRANSITIONS,
  shortId,
  transition,
  type LandingStatus,
  type Obstacle,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { projectAggregate } from '../../base/projects/projects.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { requireOpen, SessionsService } from '../../base/sessions/sessions.service';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { Invalidations } from '../../platform/live/invalidations';
import { Redaction } from '../../platform/redaction';
import { CheckpointsService } from '../checkpoints/checkpoints.service';
import { WorkspacesService } from '../checkpoints/workspaces.service';
import { GateService } from '../gate/gate.service';
import { LandingEntity } from './landing.entity';
import { PullRequestEntity } from './pull-request.entity';

export type BranchKey = Pick<LandingEntity, 'repositoryId' | 'branch'>;

/** A job says only that a branch's queue may be able to move. The rows say what to do. */
export const LANDING_QUEUE: Queue<BranchKey> = { name: 'landing' };

/** The same for a session's pull request. `lookAt` is set on a timed job. */
export const PULL_REQUEST_QUEUE: Queue<{ sessionId: string; lookAt?: number }> = { name: 'pull-request' };

/** The landing queues, and each landing's status together with its session's. */
@Injectable()
export class LandingsService {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly jobs: Jobs,
    private readonly invalidations: Invalidations,
    private readonly redaction: Redaction,
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly gate: GateService,
  ) {}

  /** Asking twice is harmless, and wakes a landing that has stalled. */
  async request(sessionId: string, asksPullRequest = false): Promise<SessionEntity> {
    const isDone = ({ status }: SessionEntity): boolean => status === 'LANDING' || status === 'LANDED';
    const session = await this.sessions.get(sessionId);
    for (const landing of await this.active({ sessionId: session.id })) await this.wake(landing);
    if (await this.proposed(session.id)) await this.wakePullRequest(session.id);
    if (isDone(session)) return session;
    return this.workspaces.hold(session.id, async (held) => {
      if (held.session.status === 'OPEN') await this.checkpoints.capture(held);
      return this.sessions.withLock(session.id, async (present) =>
        isDone(present) ? present : this.enqueue(present, asksPullRequest),
      );
    });
  }

  async enqueue(session: Locked<SessionEntity>, asksPullRequest = false): Promise<SessionEntity> {
    requireOpen(session);
    const { gate, assessment } = await this.gate.evaluate(session);
    if (!gate.open) {
      const message = `Session ${shortId(session.id)} cannot land yet.\n${describeBlockers(gate.blockers)}`;
      throw new CountersignError('GATE_CLOSED', message);
    }
    const key = { repositoryId: assessment.project.repositoryId, branch: session.targetBranch };
    await insertRecord(this.database.repository(LandingEntity), {
      ...key,
      sessionId: session.id,
      status: 'QUEUED',
      asksPullRequest,
      lostRaces: 0,
    });
    await this.wake(key);
    return this.sessions.moveTo(session, 'LANDING', `Queued the landing on ${key.branch}.`, {
      obstacle: null,
      forgeWait: null,
    });
  }

  cancel(sessionId: string): Promise<SessionEntity> {
    return this.sessions.withLock(sessionId, async ({ id }) => {
      const proposed = await this.proposed(id);
      if (proposed) return this.withdraw(proposed);
      const [landing] = await this.active({ sessionId: id });
      if (landing?.status !== 'QUEUED') {
        const cause = landing ? 'The branch is moving at this moment' : 'The session is not landing';
        throw new CountersignError(
          'CONFLICT',
          `${cause}, so there is nothing to cancel. Look at its present state.`,
        );
      }
      await this.stop(landing, 'Cancelled the landing.');
      return this.sessions.get(id);
    });
  }

  /** In the order of their queue. */
  active(
    where: Partial<Pick<LandingEntity, 'sessionId' | 'repositoryId' | 'branch'>>,
  ): Promise<LandingEntity[]> {
    return this.database
      .repository(LandingEntity)
      .find({ where: { ...where, status: In(['QUEUED', 'MOVING']) }, order: { position: 'ASC' } });
  }

  /** From 1, among those that wait for the same branch. */
  async placeOf({ id: sessionId, status }: SessionEntity): Promise<number | null> {
    const [own] = status === 'LANDING' ? await this.active({ sessionId }) : [];
    if (!own) return null;
    const queue = await this.active({ repositoryId: own.repositoryId, branch: own.branch });
    return queue.filter(({ position }) => position < own.position).length + 1;
  }

  wake({ repositoryId, branch }: BranchKey): Promise<void> {
    return this.jobs.enqueue(LANDING_QUEUE, { repositoryId, branch });
  }

  /** The landing that goes through a pull request. It is in no queue. */
  proposed(sessionId: string): Promise<LandingEntity | null> {
    return this.database.repository(LandingEntity).findOneBy({ sessionId, status: 'PROPOSED' });
  }

  wakePullRequest(sessionId: string): Promise<void> {
    return this.jobs.enqueue(PULL_REQUEST_QUEUE, { sessionId });
  }

  async propose(landing: LandingEntity): Promise<void> {
    await this.withLock(landing, async ({ id: sessionId }, locked) => {
      await this.moveTo(locked, 'PROPOSED');
      await this.database.repository(PullRequestEntity).update({ sessionId }, { isWithdrawn: false });
      await this.sessions.record(sessionId, {
        type: 'landing.proposed',
        summary: `It lands on ${landing.branch} through a pull request.`,
      });
      await this.wakePullRequest(sessionId);
    });
  }

  /** For a pull request that was merged with no landing under way. That has happened, whatever the gate says. */
  async acceptMerge(session: Locked<SessionEntity>, repositoryId: string): Promise<LandingEntity> {
    await this.sessions.moveTo(session, 'LANDING', 'Its pull request was merged on the forge.', {
      obstacle: null,
    });
    return insertRecord(this.database.repository(LandingEntity), {
      repositoryId,
      branch: session.targetBranch,
      sessionId: session.id,
      status: 'PROPOSED',
      asksPullRequest: true,
      lostRaces: 0,
    });
  }

  /** Says what a proposed landing waits for. It has got this far, so any obstacle is gone. */
  async noteWait(landing: LandingEntity, what: string): Promise<void> {
    const forgeWait = this.redaction.text(what);
    await this.withLock(landing, async (session) => {
      if (session.forgeWait === forgeWait && session.obstacle === null) return;
      await this.sessions.update(session, { forgeWait, obstacle: null });
      await this.sessions.record(session.id, { type: 'landing.waiting', summary: forgeWait });
    });
  }

  /** Does nothing, and gives null, when the landing has changed status since it was read. */
  withLock<T>(
    landing: LandingEntity,
    work: (session: Locked<SessionEntity>, landing: Locked<LandingEntity>) => Promise<T>,
  ): Promise<T | null> {
    return this.sessions.withLock(landing.sessionId, async (session) => {
      const isCurrent = await this.database
        .repository(LandingEntity)
        .existsBy({ id: landing.id, status: landing.status });
      return isCurrent ? work(session, session.lock.guard(landing)) : null;
    });
  }

  async noteTarget(landing: LandingEntity, fromCommit: string): Promise<void> {
    const lostRaces = landing.lostRaces + (landing.fromCommit === null ? 0 : 1);
    await updateRecord(this.database.repository(LandingEntity), landing, { fromCommit, lostRaces });
  }

  async recordIntent(landing: Locked<LandingEntity>, toCommit: string): Promise<void> {
    await this.moveTo(landing, 'MOVING', { toCommit });
    await this.sessions.record(landing.sessionId, {
      type: 'landing.moving',
      summary: `Moving ${landing.branch} to ${toCommit.slice(0, 8)}.`,
      data: { from: landing.fromCommit, to: toCommit },
    });
  }

  /** For a landing that keeps its place in the queue. */
  async noteObstacle(landing: LandingEntity, found: Obstacle): Promise<void> {
    const obstacle = this.redaction.json(found);
    await this.withLock(landing, async (session) => {
      if (session.obstacle?.message === obstacle.message) return;
      await this.sessions.update(session, { obstacle });
      await this.sessions.record(session.id, {
        type: 'landing.stalled',
        summary: `The landing cannot go on yet. ${obstacle.message}`,
      });
    });
  }

  async requeue(landing: LandingEntity): Promise<void> {
    await this.withLock(landing, async (session, locked) => {
      await this.moveTo(locked, 'QUEUED', { toCommit: null });
      await this.sessions.update(session, { obstacle: null });
      await this.sessions.record(session.id, {
        type: 'landing.requeued',
        summary: `${landing.branch} was not moved. Trying again.`,
      });
    });
  }

  async complete(landing: LandingEntity, landedCommit: string): Promise<void> {
    await this.withLock(landing, async (session, locked) => {
      const summary = `Landed on ${landing.branch} as ${landedCommit.slice(0, 8)}.`;
      await this.moveTo(locked, 'LANDED');
      await this.sessions.moveTo(session, 'LANDED', summary, { landedCommit });
      await this.markReverted(session);
      const data = { sessionId: session.id, commit: landedCommit };
      await this.journal.record(projectAggregate(session.projectId), {
        type: 'project.landed',
        summary,
        data,
      });
    });
  }

  async stop(landing: LandingEntity, summary: string, obstacle: Obstacle | null = null): Promise<void> {
    await this.withLock(landing, async (session, locked) => {
      await this.moveTo(locked, 'STOPPED');
      await this.sessions.moveTo(session, 'OPEN', summary, { obstacle: this.redaction.json(obstacle) });
      await this.wake(landing);
    });
  }

  private async withdraw(landing: LandingEntity): Promise<SessionEntity> {
    const { sessionId } = landing;
    const pullRequests = this.database.repository(PullRequestEntity);
    if (await pullRequests.existsBy({ sessionId, state: 'MERGED', isSettled: false }))
      throw new CountersignError(
        'CONFLICT',
        'The forge has merged it already. Wait until it has landed, then undo it.',
      );
    await pullRequests.update({ sessionId }, { isWithdrawn: true });
    await this.stop(landing, 'Cancelled the landing. Its pull request stays open.');
    await this.wakePullRequest(sessionId);
    return this.sessions.get(sessionId);
  }

  /** Down a chain of undos, every other session is taken back, and those between are back in force. */
  private async markReverted({ id }: SessionEntity): Promise<void> {
    let undone = await this.sessions.undoneBy(id);
    for (let isTakenBack = true; undone; isTakenBack = !isTakenBack) {
      await this.sessions.withLock(undone.id, async (session) => {
        if (isTakenBack && session.status === 'LANDED')
          await this.sessions.moveTo(session, 'REVERTED', `Undone by session ${shortId(id)}.`);
        else if (!isTakenBack && session.status === 'REVERTED')
          await this.sessions.moveTo(session, 'LANDED', `Brought back by session ${shortId(id)}.`);
      });
      undone = await this.sessions.undoneBy(undone.id);
    }
  }

  private async moveTo(
    landing: Locked<LandingEntity>,
    to: LandingStatus,
    changes: Partial<LandingEntity> = {},
  ): Promise<void> {
    const status = transition(LANDING_TRANSITIONS, 'The landing', landing.status, to);
    await updateRecord(this.database.repository(LandingEntity), landing, { ...changes, status });
    if (status !== 'LANDED' && status !== 'STOPPED') return;
    // Those behind it have each moved up a place.
    for (const { sessionId } of await this.active({
      repositoryId: landing.repositoryId,
      branch: landing.branch,
    }))
      await this.invalidations.publish({ kind: 'session', id: sessionId, version: 0 });
  }
}
