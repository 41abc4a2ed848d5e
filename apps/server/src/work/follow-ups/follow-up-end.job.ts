import { CountersignError } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { NotesService } from '../../base/sessions/notes.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { ChecksService } from '../../change/validations/checks.service';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import type { Locked } from '../../platform/journal/lock';
import { FOLLOW_UP_DRIVER, FollowUpsService } from './follow-ups.service';

const END_QUEUE: Queue<{ sessionId: string }> = { name: 'follow-up-end' };
const CONCURRENCY = 2;

/** After a follow-up's turn, however it ended: has the work checked, and hands the session back to people. */
@Injectable()
export class FollowUpEndJob implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly jobs: Jobs,
    private readonly sessions: SessionsService,
    private readonly notes: NotesService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly checks: ChecksService,
    private readonly followUps: FollowUpsService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(['turn.finished'], async ({ kind, id }) => {
      if (kind === 'session' && (await this.sessions.get(id)).driver === FOLLOW_UP_DRIVER)
        await this.jobs.enqueue(END_QUEUE, { sessionId: id });
    });
    this.jobs.handle(END_QUEUE, CONCURRENCY, ({ sessionId }) => this.end(sessionId));
  }

  private async end(sessionId: string): Promise<void> {
    await this.sessions.withLock(sessionId, (session) => this.sendUnread(session));
    const seen = await this.sessions.get(sessionId);
    const turn = await this.followUps.turnOf(seen);
    if (seen.driver !== FOLLOW_UP_DRIVER || !turn?.endedAt) return;
    if (seen.status === 'OPEN') await this.check(sessionId);
    await this.sessions.withLock(sessionId, async (session) => {
      // A turn that has begun meanwhile gets a job of its own.
      if (session.driver === FOLLOW_UP_DRIVER && (await this.followUps.turnOf(session))?.id === turn.id)
        await this.sessions.setDriver(sessionId, null);
    });
  }

  /** A plain command cannot be steered once it runs, so what it was sent becomes its next prompt. */
  private async sendUnread(session: Locked<SessionEntity>): Promise<void> {
    const { turn, agent, working } = await this.followUps.describe(session);
    if (working && agent !== null && turn?.status === 'SUCCEEDED' && turn.steering.length > 0)
      await this.followUps.send(session, '');
  }

  private async check(sessionId: string): Promise<void> {
    try {
      await this.workspaces.holdOpen(sessionId, async (held) => {
        await this.checkpoints.capture(held);
        if (held.session.conflicts.length === 0) await this.checks.queueRequired(held.session);
      });
    } catch (error) {
      // A fault that only a person can mend must not keep the session from them.
      if (!(error instanceof CountersignError)) throw error;
      const message = `The checks did not start. ${error.message}`;
      await this.notes.addNote({ sessionId, level: 'WARNING', message });
    }
  }
}
