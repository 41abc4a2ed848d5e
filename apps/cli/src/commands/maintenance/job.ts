import { shortId } from '@countersign/core';
import {
  argument,
  connect,
  defineCommand,
  defineGroup,
  flag,
  localTime,
  oneLine,
  table,
  words,
} from '../../kit';
import { CancelJobDocument, JobsDocument, RetryJobDocument } from './maintenance.generated';

const jobId = argument('job', "the job's id, or a unique prefix of it");

const list = defineCommand({
  name: 'list',
  summary: 'List the jobs that are due and not done',
  examples: ['job list', 'job list --stuck'],
  parameters: { stuck: flag('--stuck', 'only those that have failed, or have run for more than an hour') },
  async run({ stuck }, output) {
    const all = await (await connect(output)).request(JobsDocument, {});
    const jobs = all.jobs.filter((job) => job.stuck || !stuck);
    const rows = jobs.map((job) => [
      shortId(job.id),
      job.queue,
      `${words(job.status)}${job.stuck ? ', stuck' : ''}`,
      localTime(job.since),
      shortId(job.sessionId ?? ''),
      oneLine(job.error ?? ''),
    ]);
    return {
      value: jobs,
      lines:
        rows.length > 0 ? table(['id', 'queue', 'status', 'since', 'session', 'error'], rows) : ['None.'],
    };
  },
});

const retry = defineCommand({
  name: 'retry',
  summary: 'Start a job again now',
  examples: ['job retry 7be01d44'],
  parameters: { jobId },
  async run(input, output) {
    const { retryJob } = await (await connect(output)).request(RetryJobDocument, { input });
    return { value: retryJob, lines: [`Queued the ${retryJob.queue} job again.`] };
  },
});

const cancel = defineCommand({
  name: 'cancel',
  summary: 'Stop a job',
  details: 'Its run, turn or validation then waits, with a question: start it again, or give it up.',
  examples: ['job cancel 7be01d44'],
  parameters: { jobId },
  async run(input, output) {
    const { cancelJob } = await (await connect(output)).request(CancelJobDocument, { input });
    const again = `countersign job retry ${shortId(cancelJob.id)}`;
    return {
      value: cancelJob,
      lines: [`Cancelled the ${cancelJob.queue} job. Start it again with: ${again}`],
    };
  },
});

export const jobCommands = defineGroup('job', 'List, retry and cancel background jobs', [
  list,
  retry,
  cancel,
]);
