import { hasRunEnded, nextMove, nextTimeLimit, QUESTION_TOPICS, type RunMove } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { SESSION_ENDED } from '../../base/sessions/sessions.service';
import { Jobs, LONGEST_JOB_MS, type Queue } from '../../platform/jobs/jobs';
import { Journal } from '../../platform/journal/journal';
import { Advancer, type Course, type Look, type Move, type Reading } from '../advancer';
import { AttemptsService } from './attempts.service';
import { EndingsService } from './endings.service';
import { Planner } from './planner';
import { RunQuestions } from './run-questions';
import { RunReader, type RunView } from './run-reader';
import { clockOf, isHeld, type RunEntity } from './run.entity';
import { ADVANCE_QUEUE, RunsService } from './runs.service';

/** Not pausable: a run whose session has ended must stop its steps, even while everything is paused. */
const END_QUEUE: Queue<{ runId: string }> = { name: 'run-end' };
const WAKING = [
  'question.asked',
  'question.answered',
  'question.withdrawn',
  'question.expired',
  'turn.finished',
] as const;
const SHORTEST_ALARM_MS = 250;

/** Makes the moves that core decides on, until the run must wait. It holds no worker after that. */
@Injectable()
export class AdvanceJob implements Course<RunEntity>, OnModuleInit {
  readonly name = 'run';

  constructor(
    private readonly jobs: Jobs,
    private readonly runs: RunsService,
    private readonly reader: RunReader,
    private readonly planner: Planner,
    private readonly questions: RunQuestions,
    private readonly attempts: AttemptsService,
    private readonly endings: EndingsService,
    private readonly advancer: Advancer,
    private readonly journal: Journal,
  ) {}

  /** Each event arrives under the lock that the run shares. */
  onModuleInit(): void {
    this.advancer.drive(this, { queue: ADVANCE_QUEUE, key: 'runId', workers: 4 });
    this.advancer.drive(this, { queue: END_QUEUE, key: 'runId', workers: 1 });
    this.journal.subscribe(WAKING, async (_owner, { type, data }) => {
      const { runId } = data;
      // The run's own questions have handlers, which wake it.
      if (runId === null || ('topic' in data && QUESTION_TOPICS[data.topic].asker === 'RUN')) return;
      await this.runs.withLock(await this.runs.get(runId), async (run) => {
        if (!hasRunEnded(run.status) && type !== 'question.asked') await this.runs.wakeSteps(run);
      });
    });
    this.journal.subscribe(['validation.finished', 'lines.tried'], async (lock) => {
      const run = await this.runs.underWayIn(lock.id);
      if (!run) return;
      await this.runs.wakeSteps(lock.guard(run));
      await this.runs.invalidate(run.id);
    });
    this.journal.subscribe(SESSION_ENDED, async ({ id }) => {
      const run = await this.runs.underWayIn(id);
      if (run) await this.jobs.enqueue(END_QUEUE, { runId: run.id });
    });
  }

  async look(id: string): Promise<Look<RunEntity> | null> {
    const seen = await this.runs.find(id);
    if (!seen || hasRunEnded(seen.status)) return null;
    const ending = await this.reader.sessionEndedAs(seen);
    const isUnchanged = async (run: RunEntity): Promise<boolean> =>
      !hasRunEnded(run.status) &&
      run.phase === seen.phase &&
      run.turnId === seen.turnId &&
      isHeld(run) === isHeld(seen) &&
      (await this.reader.sessionEndedAs(run)) === ending;
    return { seen, isUnchanged };
  }

  withLock(seen: RunEntity, move: Move<RunEntity>): Promise<unknown> {
    return this.runs.withLock(seen, move);
  }

  async step(reading: Reading<RunEntity>): Promise<boolean> {
    const view = await this.reader.read(reading.seen);
    const next = nextMove(view);
    await this.make(next, reading, view);
    return next.move !== 'WAIT';
  }

  stop({ commit }: Reading<RunEntity>, problem: string): Promise<void> {
    return commit((run) => this.endings.end(run, 'FAILED', problem));
  }

  private make(next: RunMove, reading: Reading<RunEntity>, view: RunView): Promise<void> {
    const { commit } = reading;
    switch (next.move) {
      case 'WAIT':
        return this.setAlarm(reading, view);
      case 'ASK_PLANNER':
        return this.planner.ask(reading);
      case 'READ_REPLY':
        return this.planner.read(reading, next.reply);
      case 'ASK_APPROVAL':
        return commit((run) => this.questions.askApproval(run));
      case 'ASK_BUDGET':
        return commit((run) => this.questions.askBudget(run, next.exhausted));
      case 'APPROVE':
        return commit((run) => this.attempts.approve(run));
      case 'BEGIN':
        return this.attempts.begin(reading);
      case 'EXECUTE':
        return commit((run) => this.attempts.execute(run));
      case 'ASK_AGENT':
        return commit((run) => this.attempts.askAgent(run));
      case 'CHECK':
        return this.attempts.check(reading);
      case 'KEEP_REPRODUCTION':
        return commit((run) => this.attempts.keepReproduction(run));
      case 'RETRY':
        return commit((run) => this.attempts.retry(run, next.reason, next.feedback));
      case 'REWIND':
        return this.attempts.rewind(reading);
      case 'END':
        return commit(async (run) => {
          await this.runs.update(run, { checked: view.checked });
          await this.endings.end(run, next.status, next.reason, next.feedback);
        });
    }
  }

  /** Time runs out without any event, so a job is queued for the moment at which it would. */
  private async setAlarm({ seen, commit }: Reading<RunEntity>, view: RunView): Promise<void> {
    const limitMs = nextTimeLimit(view, seen.budget.durationMs);
    if (seen.workingSince === null || limitMs === null) return;
    const remainingMs = Math.min(limitMs - clockOf(seen), LONGEST_JOB_MS);
    const alarmAt = new Date(Date.now() + Math.max(remainingMs, SHORTEST_ALARM_MS));
    if (seen.alarmAt && seen.alarmAt > new Date() && seen.alarmAt <= alarmAt) return;
    await commit(async (run) => {
      await this.runs.update(run, { alarmAt });
      await this.runs.wake(run.id, alarmAt);
    });
  }
}
