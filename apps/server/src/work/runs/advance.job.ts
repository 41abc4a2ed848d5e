import { CountersignError, hasRunEnded, nextMove, type RunMove } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Jobs, LONGEST_JOB_MS } from '../../platform/jobs/jobs';
import type { Locked } from '../../platform/journal/lock';
import { Leases } from '../../platform/team/leases';
import { AttemptsService } from './attempts.service';
import { EndingsService } from './endings.service';
import { Planner } from './planner';
import { RunQuestions } from './run-questions';
import { RunReader, type RunView } from './run-reader';
import { clockOf, type RunEntity } from './run.entity';
import { ADVANCE_QUEUE, RunsService } from './runs.service';

const CONCURRENCY = 4;
const SHORTEST_ALARM_MS = 250;

/** Makes the moves that core decides on, until the run must wait. It holds no worker after that. */
@Injectable()
export class AdvanceJob implements OnModuleInit {
  constructor(
    private readonly jobs: Jobs,
    private readonly runs: RunsService,
    private readonly reader: RunReader,
    private readonly planner: Planner,
    private readonly questions: RunQuestions,
    private readonly attempts: AttemptsService,
    private readonly endings: EndingsService,
    private readonly leases: Leases,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(ADVANCE_QUEUE, CONCURRENCY, ({ runId }, signal) =>
      this.leases.run(`run ${runId}`, () => this.advance(runId, signal), signal),
    );
  }

  private async advance(runId: string, signal: AbortSignal): Promise<void> {
    for (let run = await this.runs.get(runId); !hasRunEnded(run.status); run = await this.runs.get(runId)) {
      signal.throwIfAborted();
      try {
        const view = await this.reader.read(run);
        const move = nextMove(view);
        await this.make(move, run, view);
        if (move.move === 'WAIT') return;
      } catch (error) {
        // What a person can mend ends the run with its message. Anything else is left to the job's retries.
        if (!(error instanceof CountersignError)) throw error;
        await this.runs.ifUnchanged(run, (locked) => this.endings.end(locked, 'FAILED', error.message));
      }
    }
  }

  private make(next: RunMove, seen: RunEntity, view: RunView): Promise<void> {
    const locked = (work: (run: Locked<RunEntity>) => Promise<unknown>): Promise<void> =>
      this.runs.ifUnchanged(seen, work);
    switch (next.move) {
      case 'WAIT':
        return this.setAlarm(seen, view);
      case 'ASK_PLANNER':
        return this.planner.ask(seen);
      case 'READ_REPLY':
        return this.planner.read(seen, next.reply);
      case 'ASK_APPROVAL':
        return locked((run) => this.questions.askApproval(run));
      case 'ASK_BUDGET':
        return locked((run) => this.questions.askBudget(run, next.exhausted));
      case 'APPROVE':
        return locked((run) => this.attempts.approve(run));
      case 'BEGIN':
        return this.attempts.begin(seen);
      case 'EXECUTE':
        return locked((run) => this.attempts.execute(run));
      case 'ASK_AGENT':
        return locked((run) => this.attempts.askAgent(run));
      case 'CHECK':
        return this.attempts.check(seen);
      case 'KEEP_REPRODUCTION':
        return locked((run) => this.attempts.keepReproduction(run));
      case 'RETRY':
        return locked((run) => this.attempts.retry(run, next.reason, next.feedback));
      case 'REWIND':
        return this.attempts.rewind(seen);
      case 'END':
        return locked(async (run) => {
          await this.runs.update(run, { checked: view.checked });
          await this.endings.end(run, next.status, next.reason, next.feedback);
        });
    }
  }

  /** Time runs out without any event, so a job is queued for the moment at which it would. */
  private async setAlarm(seen: RunEntity, { steps, exhausted }: RunView): Promise<void> {
    const deadlines = steps.map(({ status, deadlineMs }) => (status === 'RUNNING' ? deadlineMs : null));
    const limits = [exhausted === null ? seen.budget.durationMs : null, ...deadlines].filter(
      (limit) => limit !== null,
    );
    if (seen.workingSince === null || limits.length === 0) return;
    const remainingMs = Math.min(Math.min(...limits) - clockOf(seen), LONGEST_JOB_MS);
    const alarmAt = new Date(Date.now() + Math.max(remainingMs, SHORTEST_ALARM_MS));
    if (seen.alarmAt && seen.alarmAt > new Date() && seen.alarmAt <= alarmAt) return;
    await this.runs.ifUnchanged(seen, async (run) => {
      await this.runs.update(run, { alarmAt });
      await this.runs.wake(run.id, alarmAt);
    });
  }
}
