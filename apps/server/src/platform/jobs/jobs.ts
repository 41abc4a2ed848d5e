import { Injectable, type OnApplicationShutdown, type OnModuleDestroy } from '@nestjs/common';
import { PgBoss } from 'pg-boss';
import { actAs, SYSTEM } from '../auth/actor';
import { Database } from '../database/database';
import { Log } from '../log';
import { ServerConfig } from '../server-config';

/** A job may be delivered again after a crash, so its handler starts from what the database says. */
type Handler<Data> = (data: Data, signal: AbortSignal) => Promise<void>;

export interface Queue<Data> {
  readonly name: string;
  /** Never set. It ties the queue to the type of its data. */
  readonly data?: Data;
}

export const LONGEST_JOB_MS = 24 * 3_600_000;

const QUEUE_OPTIONS = {
  notify: true,
  heartbeatSeconds: 10,
  expireInSeconds: LONGEST_JOB_MS / 1000,
  retryLimit: 100,
  retryDelay: 1,
  retryBackoff: true,
  retryDelayMax: 30,
};

@Injectable()
export class Jobs implements OnModuleDestroy, OnApplicationShutdown {
  private readonly boss: PgBoss;
  private readonly workers = new Map<string, () => Promise<unknown>>();
  private readonly reconcilers: (() => Promise<void>)[] = [];
  private readonly stopping = new AbortController();

  constructor(
    config: ServerConfig,
    private readonly database: Database,
    private readonly log: Log,
  ) {
    this.boss = new PgBoss({
      connectionString: config.databaseUrl,
      max: 4,
      schedule: false,
      useListenNotify: true,
      superviseIntervalSeconds: 1,
      monitorIntervalSeconds: 1,
    });
    this.boss.on('error', (error) => {
      log.info('The job queue met an error', { cause: error.message });
    });
  }

  /** Call it in `onModuleInit`. The signal fires when the process stops or the job was given to another worker. */
  handle<Data extends object>({ name }: Queue<Data>, concurrency: number, handler: Handler<Data>): void {
    const options = {
      localConcurrency: concurrency,
      pollingIntervalSeconds: 1,
      notifyPollingIntervalSeconds: 1,
    };
    this.workers.set(name, () =>
      this.boss.work<Data>(name, options, async (jobs) => {
        for (const job of jobs) await this.run(name, job, handler);
      }),
    );
  }

  /** Work to do at each start, once jobs can be queued and before any is taken. Call it in `onModuleInit`. */
  onStart(reconcile: () => Promise<void>): void {
    this.reconcilers.push(reconcile);
  }

  /** Inside a transaction, the job exists only if that commits. */
  async enqueue<Data extends object>({ name }: Queue<Data>, data: Data, startAfter?: Date): Promise<void> {
    const executeSql = async (sql: string, values?: unknown[]): Promise<{ rows: unknown[] }> => ({
      rows: await this.database.query(sql, values),
    });
    await this.boss.send(name, data, { db: { executeSql }, ...(startAfter && { startAfter }) });
  }

  async start(): Promise<void> {
    await this.boss.start();
    for (const name of this.workers.keys()) await this.boss.createQueue(name, QUEUE_OPTIONS);
    for (const reconcile of this.reconcilers) await reconcile();
    for (const start of this.workers.values()) await start();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.boss.stop({ graceful: true, timeout: 10_000, close: false });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.boss.stop({ graceful: false });
  }

  private async run<Data>(
    queue: string,
    job: { id: string; data: Data; signal: AbortSignal },
    handler: Handler<Data>,
  ): Promise<void> {
    const signal = AbortSignal.any([job.signal, this.stopping.signal]);
    try {
      await actAs(SYSTEM, () => handler(job.data, signal));
    } catch (error) {
      if (!signal.aborted)
        this.log.error(`A ${queue} job failed and will be tried again`, error, { jobId: job.id });
      throw error;
    } finally {
      // A worker that has finished waits out its poll, even with more jobs queued.
      for (const worker of this.boss.getWipData())
        if (worker.name === queue) this.boss.notifyWorker(worker.id);
    }
  }
}
