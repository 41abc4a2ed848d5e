import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Jobs } from '../../platform/jobs/jobs';
import { Membership } from '../../platform/team/membership';
import { UNFINISHED_JOBS } from '../maintenance/job-records.service';
import type { Activity, QueueLoad } from './monitor.model';

@Injectable()
export class ActivityService {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly membership: Membership,
  ) {}

  async counts(): Promise<Activity> {
    const [activity] = await this.database.query<Activity>(
      `SELECT (SELECT count(*) FROM runs WHERE ended_at IS NULL) AS "activeRuns",
        (SELECT count(*) FROM sessions WHERE status IN ('OPEN', 'LANDING')) AS "openSessions",
        (SELECT count(*) FROM questions WHERE status = 'OPEN') AS "waitingQuestions"`,
    );
    if (!activity) throw new Error('Counting gave no row.');
    return activity;
  }

  async queues(): Promise<QueueLoad[]> {
    const loads = await this.database.query<Omit<QueueLoad, 'workers'>>(
      `SELECT queue, count(*) FILTER (WHERE status = 'RUNNING') AS running,
        count(*) FILTER (WHERE status <> 'RUNNING') AS waiting,
        min(since) FILTER (WHERE status <> 'RUNNING') AS "waitingSince"
       FROM (${UNFINISHED_JOBS}) job WHERE status IN ('WAITING', 'RUNNING', 'RETRYING') GROUP BY queue`,
      [this.jobs.pausableQueues()],
    );
    const members = (await this.membership.members()).filter(({ silent }) => !silent);
    return Object.keys(this.jobs.workers()).map((queue) => ({
      running: 0,
      waiting: 0,
      waitingSince: null,
      queue,
      workers: members.reduce((sum, { workers }) => sum + (workers[queue] ?? 0), 0),
      ...loads.find((load) => load.queue === queue),
    }));
  }
}
