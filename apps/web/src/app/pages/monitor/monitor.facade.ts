import { computed, inject, Injectable, signal } from '@angular/core';
import type { HealthStatus, JobStatus } from '@countersign/api';
import { Ban, CircleCheck, CircleDashed, CircleX, LoaderCircle, RotateCw } from 'lucide';
import { command } from '../../data/command';
import { GraphqlClient } from '../../data/graphql-client';
import { liveQuery, type LoadState } from '../../data/live-query';
import { Confirmations } from '../../ui/confirmations';
import { capitalized } from '../../ui/format';
import type { Status } from '../../ui/status';
import { RUN_STATUS, UNDER_WAY } from '../../widgets/rows/run-status';
import {
  CancelJobDocument,
  MonitorDocument,
  PauseEverythingDocument,
  ResumeEverythingDocument,
  RetryJobDocument,
} from './monitor.generated';

const WATCHED = ['installation', 'job', 'run', 'session', 'question', 'settings', 'telegram'];

const HEALTH: Record<HealthStatus, Status> = {
  WORKING: { label: 'Working', tone: 'success', icon: CircleCheck },
  IDLE: { label: 'Idle', tone: 'neutral', icon: CircleDashed },
  FAILING: { label: 'Failing', tone: 'danger', icon: CircleX },
};

const JOB_STATUS: Record<JobStatus, Status> = {
  WAITING: { label: 'Waiting', tone: 'neutral', icon: CircleDashed },
  RUNNING: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  RETRYING: { label: 'Retrying', tone: 'warning', icon: RotateCw },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
  CANCELLED: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

@Injectable()
export class MonitorFacade {
  private readonly client = inject(GraphqlClient);
  private readonly confirmations = inject(Confirmations);
  private readonly query = liveQuery(
    MonitorDocument,
    () => ({ underWay: UNDER_WAY }),
    () => WATCHED.map((kind) => ({ kind })),
  );

  readonly showsIdleQueues = signal(false);
  readonly state: LoadState = this.query;
  readonly view = computed(() => {
    const data = this.query.data();
    if (!data) return undefined;
    const { activity, queues, jobs } = data;
    return {
      paused: Boolean(data.pause),
      counts: [
        { label: 'Active runs', value: activity.activeRuns, path: '/runs' },
        { label: 'Open sessions', value: activity.openSessions, path: '/sessions' },
        { label: 'Waiting questions', value: activity.waitingQuestions, path: '/' },
      ],
      runs: data.runs.nodes.map((run) => ({ ...run, status: RUN_STATUS[run.status] })),
      health: data.health.map((part) => ({ ...part, status: HEALTH[part.status] })),
      idleQueues: queues.filter((load) => !isBusy(load)).length,
      queues: queues
        .filter((load) => this.showsIdleQueues() || isBusy(load))
        .map((load) => ({ ...load, queue: queueName(load.queue) }))
        .sort((a, b) => a.queue.localeCompare(b.queue)),
      // Those that need a person come first.
      jobs: jobs
        .toSorted(
          (a, b) => Number(b.stuck || b.status === 'CANCELLED') - Number(a.stuck || a.status === 'CANCELLED'),
        )
        .map((job) => ({
          ...job,
          queue: queueName(job.queue),
          status: JOB_STATUS[job.status],
          canRetry: job.stuck || job.status === 'CANCELLED',
          canCancel: job.status !== 'FAILED' && job.status !== 'CANCELLED',
        })),
    };
  });

  readonly setPaused = command(async (paused: boolean) => {
    if (paused) await this.client.request(PauseEverythingDocument, {});
    else await this.client.request(ResumeEverythingDocument, {});
    await this.query.refetch();
  });

  readonly mendJob = command(
    async (action: 'retry' | 'cancel', { id: jobId, queue }: { id: string; queue: string }) => {
      if (action === 'retry') await this.client.request(RetryJobDocument, { input: { jobId } });
      else if (await this.confirmCancel(queue))
        await this.client.request(CancelJobDocument, { input: { jobId } });
      await this.query.refetch();
    },
  );

  private confirmCancel(subject: string): Promise<boolean> {
    return this.confirmations.ask({
      heading: 'Stop this job?',
      subject,
      consequence:
        'It stops at once. Work that needs it waits in the inbox, to be started again or given up. An action is cancelled for good.',
      confirmLabel: 'Stop it',
    });
  }
}

function isBusy({ running, waiting }: { running: number; waiting: number }): boolean {
  return running + waiting > 0;
}

function queueName(queue: string): string {
  return capitalized(queue.replaceAll('-', ' '));
}
