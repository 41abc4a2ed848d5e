import { CountersignError, shortId } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { idRange, notFound } from '../../platform/database/find-by-prefix';
import { Jobs } from '../../platform/jobs/jobs';
import type { EventType } from '../../platform/journal/events';
import { INSTALLATION, Journal } from '../../platform/journal/journal';
import { Redaction } from '../../platform/redaction';
import { JobQuestions } from './job-questions';
import type { JobModel } from './job.model';

const LISTED = 200;

type JobRow = JobModel & { data: object };

/** Jobs that are due and not done. `$1` names the queues whose jobs a worker takes during a pause only to wait it out. */
export const UNFINISHED_JOBS = `
  SELECT id, name AS queue, data, retry_count AS retries, output->>'message' AS error,
    CASE WHEN state = 'created' OR held THEN 'WAITING' WHEN state = 'active' THEN 'RUNNING'
      WHEN state = 'retry' THEN 'RETRYING' ELSE upper(state::text) END AS status,
    CASE WHEN state = 'active' AND NOT held THEN started_on
      WHEN state = 'retry' THEN created_on ELSE start_after END AS since
  FROM pgboss.job, LATERAL (
    SELECT state = 'active' AND name = ANY($1::text[]) AND EXISTS (SELECT FROM pause WHERE since <= started_on) AS held
  ) pausing
  WHERE state <> 'completed' AND (state <> 'created' OR start_after <= now())`;

const JOBS = `
  SELECT job.*,
    status IN ('RETRYING', 'FAILED') OR (status = 'RUNNING' AND since < now() - interval '1 hour') AS stuck,
    coalesce(
      (data->>'sessionId')::uuid,
      (SELECT session_id FROM validations WHERE id = (data->>'validationId')::uuid),
      (SELECT session_id FROM runs WHERE id = (data->>'runId')::uuid),
      (SELECT c.session_id FROM turns t JOIN conversations c ON c.id = t.conversation_id
       WHERE t.id = (data->>'turnId')::uuid)
    ) AS "sessionId"
  FROM (${UNFINISHED_JOBS}) job`;

/** The queue's jobs, as an operator sees and mends them. */
@Injectable()
export class JobRecordsService {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly questions: JobQuestions,
  ) {}

  list(): Promise<JobModel[]> {
    return this.select(`ORDER BY stuck DESC, since LIMIT ${LISTED}`);
  }

  /** A new job takes its place. Every handler starts from what the database says, so that is safe. */
  retry(id: string): Promise<JobModel> {
    return this.change(id, 'job.retried', 'Retried', async (job) => {
      await this.questions.retried(job);
      await this.jobs.remove(job);
      await this.jobs.enqueue({ name: job.queue }, job.data);
    });
  }

  cancel(id: string): Promise<JobModel> {
    return this.change(id, 'job.cancelled', 'Cancelled', async (job) => {
      if (job.status === 'FAILED' || job.status === 'CANCELLED') {
        const message = `That job has stopped already. Start it again with \`countersign job retry ${shortId(job.id)}\`.`;
        throw new CountersignError('CONFLICT', message);
      }
      await this.questions.cancelled(job);
      await this.jobs.cancel(job);
    });
  }

  private change(
    id: string,
    type: EventType<'job'>,
    verb: string,
    act: (job: JobRow) => Promise<void>,
  ): Promise<JobModel> {
    return this.journal.withLock(INSTALLATION, async () => {
      const range = idRange(id);
      const [job, another] = range ? await this.select('WHERE id BETWEEN $2 AND $3 LIMIT 2', range) : [];
      if (!job) return notFound('unfinished job', id, 'List them with `countersign job list`.');
      if (another)
        throw new CountersignError('BAD_INPUT', `More than one id begins with ${id}. Give more of the id.`);
      await act(job);
      await this.journal.record(INSTALLATION, {
        type,
        summary: `${verb} a ${job.queue} job.`,
        data: { jobId: job.id },
      });
      return job;
    });
  }

  private async select(clauses: string, parameters: unknown[] = []): Promise<JobRow[]> {
    const rows = await this.database.query<JobRow>(`${JOBS} ${clauses}`, [
      this.jobs.pausableQueues(),
      ...parameters,
    ]);
    return rows.map((row) => Object.assign(row, { error: this.redaction.optionalText(row.error) }));
  }
}
