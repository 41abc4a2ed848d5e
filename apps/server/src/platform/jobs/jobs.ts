import { Injectable, type OnApplicationShutdown, type OnModuleDestroy } from '@nestjs/common';
import { type Db, PgBoss } from 'pg-boss';
import { actAs, SYSTEM } from '../auth/actor';
import { Database } from '../database/database';
import { Invalidations } from '../live/invalidations';
import { Log } from '../log';
import { ServerConfig } from '../server-config';
import { Leases } from '../team/leases';
import { Pause } from './pause';

/** A job may be delivered again after a crash, so its handler starts from what the database says. */
type Handler<Data> = (data: Data, signal: AbortSignal) => Promise<void>;

export interface Queue<Data> {
  readonly name: string;
  /** Its jobs do not start while everything is paused. */
  readonly pausable?: boolean;
  /** Never set. It ties the queue to the type of its data. */
  readonly data?: Data;
}

interface Limits {
  /** How many of the queue's jobs this process runs at a time. */
  workers: number;
  /** How many of one project all processes run together. */
  perProject?: number;
}

interface JobKey {
  id: string;
  queue: string;
}

/** A job that this process has taken. A `held` one only waits for the pause to end. */
interface Taken extends JobKey {
  held: boolean;
  takenAt: number;
  cancellation: AbortController;
}

const ANNOUNCE_DELAY_MS = 500;
const DUE_INTERVAL_MS = 1000;

/** A new job is announced, but not one whose time has come. One look finds those for all workers. */
const DUE_QUEUES = `
  SELECT name FROM unnest($1::text[]) queue (name)
  WHERE EXISTS (SELECT FROM pgboss.job WHERE job.name = queue.name AND state < 'active' AND NOT blocked AND start_after <= now())`;

export const LONGEST_JOB_MS = 24 * 3_600_000;

const QUEUE_OPTIONS = {
  notify: true,
  heartbeatSeconds: 10,
  expireInSeconds: LONGEST_JOB_MS / 1000,
  retryLimit: 200,
  retryDelay: 1,
  retryBackoff: true,
  // With the heartbeat, this bounds how long a dead worker's job waits, however often it was tried before.
  retryDelayMax: 15,
};

@Injectable()
export class Jobs implements OnModuleDestroy, OnApplicationShutdown {
  private readonly boss: PgBoss;
  private readonly queues = new Map<
    string,
    { workers: number; pausable: boolean; start: () => Promise<unknown> }
  >();
  private readonly taken = new Set<Taken>();
  private changedAt: number | null = null;
  private readonly reconcilers: (() => Promise<void>)[] = [];
  private readonly stopping = new AbortController();
  private dueTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly invalidations: Invalidations,
    private readonly pause: Pause,
    private readonly leases: Leases,
    private readonly log: Log,
  ) {
    this.boss = new PgBoss({
      connectionString: config.identity.databaseUrl,
      max: 4,
      schedule: false,
      useListenNotify: true,
      // Each look is a dozen statements. With the heartbeat and the longest retry delay, this stays within 30 s.
      superviseIntervalSeconds: 3,
      monitorIntervalSeconds: 1,
    });
    this.boss.on('error', (error) => {
      log.info('The job queue met an error', { cause: error.message });
    });
  }

  /** Call it in `onModuleInit`. The signal fires when the process stops or the job was given to another worker. */
  handle<Data extends object>(queue: Queue<Data>, limits: number | Limits, handler: Handler<Data>): void {
    const { workers, perProject }: Limits = typeof limits === 'number' ? { workers: limits } : limits;
    const options = {
      localConcurrency: workers,
      pollingIntervalSeconds: 30,
      notifyPollingIntervalSeconds: 30,
      ...(perProject !== undefined && { groupConcurrency: perProject }),
    };
    const start = (): Promise<unknown> =>
      this.boss.work<Data>(queue.name, options, async (jobs) => {
        for (const job of jobs) {
          // The queue holds back a full project's jobs, but workers that fetch at one moment can overshoot.
          const limited: Handler<Data> = (data, signal) =>
            perProject === undefined || !job.groupId
              ? handler(data, signal)
              : this.leases.share(
                  `${queue.name} ${job.groupId}`,
                  perProject,
                  () => handler(data, signal),
                  signal,
                );
          await this.run(queue, job, limited);
        }
      });
    this.queues.set(queue.name, { workers, pausable: queue.pausable === true, start });
  }

  /** Work to do at each start, once jobs can be queued and before any is taken. Call it in `onModuleInit`. */
  onStart(reconcile: () => Promise<void>): void {
    this.reconcilers.push(reconcile);
  }

  /** Inside a transaction, the job exists only if that commits. A `projectId` in its data counts for `perProject`. */
  async enqueue<Data extends object>({ name }: Queue<Data>, data: Data, startAfter?: Date): Promise<void> {
    const group = 'projectId' in data && typeof data.projectId === 'string' && { id: data.projectId };
    await this.boss.send(name, data, {
      db: this.db,
      ...(startAfter && { startAfter }),
      ...(group && { group }),
    });
    this.announce();
  }

  /** Call it in a transaction. The job stays on record. */
  async cancel(job: JobKey): Promise<void> {
    await this.boss.cancel(job.queue, job.id, { db: this.db });
    this.interruptOnCommit(job);
  }

  /** Call it in a transaction. */
  async remove(job: JobKey): Promise<void> {
    await this.boss.deleteJob(job.queue, job.id, { db: this.db });
    this.interruptOnCommit(job);
  }

  /** How many workers this process has for each queue. */
  workers(): Record<string, number> {
    const takesJobs = this.config.role !== 'server';
    return Object.fromEntries(
      [...this.queues].map(([queue, { workers }]) => [queue, takesJobs ? workers : 0]),
    );
  }

  get isIdle(): boolean {
    return [...this.taken].every(({ held }) => held);
  }

  /** When the oldest job that runs in this process was taken. Infinity when there is none. */
  get busySince(): number {
    return Math.min(...[...this.taken].filter(({ held }) => !held).map(({ takenAt }) => takenAt));
  }

  pausableQueues(): string[] {
    return [...this.queues].filter(([, { pausable }]) => pausable).map(([name]) => name);
  }

  async start(): Promise<void> {
    await this.boss.start();
    for (const name of this.queues.keys()) await this.boss.createQueue(name, QUEUE_OPTIONS);
    for (const reconcile of this.reconcilers) await reconcile();
    if (this.config.role === 'server') return;
    for (const { start } of this.queues.values()) await start();
    this.dueTimer = setInterval(() => void this.wakeForDueJobs(), DUE_INTERVAL_MS).unref();
  }

  async takeNoMore(): Promise<void> {
    for (const name of this.queues.keys()) await this.boss.offWork(name, { wait: false });
  }

  async onModuleDestroy(): Promise<void> {
    clearInterval(this.dueTimer);
    this.stopping.abort();
    await this.boss.stop({ graceful: true, timeout: 10_000, close: false });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.boss.stop({ graceful: false });
  }

  /** Runs the queue's statements in the caller's transaction. */
  private get db(): Db {
    return { executeSql: async (sql, values) => ({ rows: await this.database.query(sql, values) }) };
  }

  private interruptOnCommit({ id }: JobKey): void {
    this.database.afterCommit(() => {
      for (const taken of this.taken) if (taken.id === id) taken.cancellation.abort();
      return Promise.resolve();
    });
  }

  /** Tells those who watch jobs, once for a burst and late enough for the queue to have recorded it. */
  private announce(): void {
    const isScheduled = this.changedAt !== null;
    const scheduledAt = (this.changedAt = performance.now());
    if (isScheduled) return;
    const publish = (): void => {
      const hasChangedSince = this.changedAt !== scheduledAt;
      this.changedAt = null;
      if (hasChangedSince) this.announce();
      if (this.stopping.signal.aborted) return;
      // A notice that is lost only leaves a page stale until the next job.
      this.database
        .outsideTransaction(() => this.invalidations.publish({ kind: 'job', id: 'all', version: Date.now() }))
        .catch(() => undefined);
    };
    setTimeout(publish, ANNOUNCE_DELAY_MS).unref();
  }

  private async run<Data>(
    { name: queue, pausable }: Queue<Data>,
    job: { id: string; data: Data; signal: AbortSignal },
    handler: Handler<Data>,
  ): Promise<void> {
    const taken = {
      id: job.id,
      queue,
      held: pausable === true,
      takenAt: Date.now(),
      cancellation: new AbortController(),
    };
    const signal = AbortSignal.any([job.signal, this.stopping.signal, taken.cancellation.signal]);
    this.taken.add(taken);
    try {
      if (pausable) await this.pause.untilOver(signal);
      taken.held = false;
      this.announce();
      await actAs(SYSTEM, () => handler(job.data, signal));
    } catch (error) {
      if (!signal.aborted)
        this.log.error(`A ${queue} job failed and will be tried again`, error, {
          queue,
          jobId: job.id,
          data: job.data,
        });
      throw error;
    } finally {
      this.taken.delete(taken);
      this.announce();
      // A worker that has finished waits out its poll, even with more jobs queued. The idle ones have looked.
      this.wake(queue, 'busy');
    }
  }

  private async wakeForDueJobs(): Promise<void> {
    // While the database is away, the next look makes up for this one.
    const due = await this.database
      .query<{ name: string }>(DUE_QUEUES, [[...this.queues.keys()]])
      .catch(() => []);
    for (const { name } of due) this.wake(name, 'all');
  }

  private wake(queue: string, workers: 'all' | 'busy'): void {
    for (const { id, name, count } of this.boss.getWipData())
      if (name === queue && (workers === 'all' || count > 0)) this.boss.notifyWorker(id);
  }
}
