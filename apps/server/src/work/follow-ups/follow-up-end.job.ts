import { outcomeOfTurn } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { NotesService } from '../../base/sessions/notes.service';
import type { SessionEntity } from '../../base/sessions/session.entity';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService } from '../../change/checkpoints/checkpoints.service';
import { WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { ChecksService } from '../../change/validations/checks.service';
import { Jobs, type Queue } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { Advancer, type Course, type Look, type Move, type Reading } from '../advancer';
import { FOLLOW_UP_DRIVER, FollowUpsService } from './follow-ups.service';

const END_QUEUE: Queue<{ sessionId: string }> = { name: 'follow-up-end' };

/** After a follow-up's turn, however it ended: has the work checked, and hands the session back to people. */
@Injectable()
export class FollowUpEndJob implements Course<SessionEntity>, OnModuleInit {
  readonly name = 'follow-up';

  constructor(
    private readonly journal: Journal,
    private readonly jobs: Jobs,
    private readonly sessions: SessionsService,
    private readonly notes: NotesService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly checks: ChecksService,
    private readonly followUps: FollowUpsService,
    private readonly advancer: Advancer,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(['turn.finished'], async ({ kind, id }) => {
      if (kind === 'session' && (await this.sessions.get(id)).driver === FOLLOW_UP_DRIVER)
        await this.jobs.enqueue(END_QUEUE, { sessionId: id });
    });
    this.advancer.drive(this, { queue: END_QUEUE, key: 'sessionId', workers: 2 });
  }

  async look(id: string): Promise<Look<SessionEntity> | null> {
    const seen = await this.sessions.find(id);
    const turn = seen?.driver === FOLLOW_UP_DRIVER ? await this.followUps.turnOf(seen) : null;
    if (!seen || !turn || outcomeOfTurn(turn).state === 'UNDER_WAY') return null;
    const isUnchanged = async (session: SessionEntity): Promise<boolean> =>
      session.driver === seen.driver &&
      session.status === seen.status &&
      (await this.followUps.turnOf(session))?.id === turn.id;
    return { seen, isUnchanged };
  }

  withLock({ id }: SessionEntity, move: Move<SessionEntity>): Promise<unknown> {
    return this.sessions.withLock(id, move);
  }

  async step({ seen, commit }: Reading<SessionEntity>): Promise<boolean> {
    const { turn, agent } = await this.followUps.describe(seen);
    // A plain command cannot be steered once it runs, so what it was sent becomes its next prompt.
    if (agent !== null && turn?.steering.length && outcomeOfTurn(turn).state === 'REPLIED') {
      await commit((session) => this.followUps.send(session, ''));
      return false;
    }
    if (seen.status === 'OPEN')
      await this.workspaces.holdOpen(seen.id, async (held) => {
        await this.checkpoints.capture(held);
        if (held.session.conflicts.length === 0) await this.checks.queueRequired(held.session);
      });
    await commit(({ id }) => this.sessions.setDriver(id, null));
    return false;
  }

  /** A fault that only a person can mend must not keep the session from them. */
  stop({ commit }: Reading<SessionEntity>, problem: string): Promise<void> {
    return commit(async ({ id: sessionId }) => {
      await this.notes.addNote({
        sessionId,
        level: 'WARNING',
        message: `The checks did not start. ${problem}`,
      });
      await this.sessions.setDriver(sessionId, null);
    });
  }
}
