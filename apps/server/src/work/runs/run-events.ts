import { hasRunEnded, QUESTION_TOPICS, statusInWords } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { SESSION_ENDED, SessionsService } from '../../base/sessions/sessions.service';
import { Journal } from '../../platform/journal/journal';
import { EndingsService } from './endings.service';
import { RunsService } from './runs.service';

const WAKING = [
  'question.asked',
  'question.answered',
  'question.withdrawn',
  'question.expired',
  'turn.finished',
] as const;

/** What a run hears from the features below it. Each event arrives under the lock that the run shares. */
@Injectable()
export class RunEvents implements OnModuleInit {
  constructor(
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly runs: RunsService,
    private readonly endings: EndingsService,
  ) {}

  onModuleInit(): void {
    this.journal.subscribe(WAKING, async (_owner, { type, data }) => {
      const { runId } = data;
      // The run's own questions have handlers, which wake it.
      if (runId === null || ('topic' in data && QUESTION_TOPICS[data.topic].asker === 'RUN')) return;
      await this.runs.withLock(await this.runs.get(runId), async (run) => {
        if (!hasRunEnded(run.status) && type !== 'question.asked') await this.runs.wakeSteps(run);
      });
    });
    this.journal.subscribe(['validation.finished'], async (lock) => {
      const run = await this.runs.underWayIn(lock.id);
      if (!run) return;
      await this.runs.wakeSteps(lock.guard(run));
      await this.runs.invalidate(run.id);
    });
    this.journal.subscribe(SESSION_ENDED, async ({ id }) => {
      const found = await this.runs.underWayIn(id);
      if (!found) return;
      const reason = `Its session ended as ${statusInWords((await this.sessions.get(id)).status)}.`;
      await this.runs.withLock(found, (run) => this.endings.end(run, 'CANCELLED', reason));
    });
  }
}
