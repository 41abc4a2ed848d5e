import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database';
import { Pause } from '../../platform/jobs/pause';
import { ActivityService } from './activity.service';
import { HealthService } from './health.service';

type Sample = [labels: Record<string, string>, value: number];

/** Each scrape reads the database, so counters outlast a restart. */
@Injectable()
export class MetricsService {
  constructor(
    private readonly database: Database,
    private readonly pause: Pause,
    private readonly activity: ActivityService,
    private readonly health: HealthService,
  ) {}

  async text(): Promise<string> {
    const { Counter, Gauge, Registry } = await import('prom-client');
    const registry = new Registry();
    const add = (name: string, help: string, samples: Sample[]): void => {
      const labelNames = Object.keys(samples[0]?.[0] ?? {});
      const options = { name: `countersign_${name}`, help, labelNames, registers: [registry] };
      const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
      for (const [labels, value] of samples) metric.inc(labels, value);
    };

    const { activeRuns, waitingQuestions } = await this.activity.counts();
    add('paused', 'Whether everything is paused.', [[{}, Number(await this.pause.isOn())]]);
    add('active_runs', 'Runs that have not ended.', [[{}, activeRuns]]);
    add('waiting_questions', 'Questions that wait for a person.', [[{}, waitingQuestions]]);
    add('resident_memory_bytes', "The server's memory.", [[{}, process.memoryUsage.rss()]]);

    const queues = await this.activity.queues();
    const byQueue = (read: (load: (typeof queues)[number]) => number): Sample[] =>
      queues.map((load) => [{ queue: load.queue }, read(load)]);
    add(
      'queue_workers',
      'Jobs that can run at once.',
      byQueue((load) => load.workers),
    );
    add(
      'queue_running_jobs',
      'Jobs that a worker has.',
      byQueue((load) => load.running),
    );
    add(
      'queue_waiting_jobs',
      'Jobs that are due.',
      byQueue((load) => load.waiting),
    );
    add(
      'queue_age_seconds',
      'How long the oldest job has waited.',
      byQueue((load) => secondsSince(load.waitingSince)),
    );

    const parts = await this.health.all();
    add(
      'failing',
      'Whether a part failed when it was last used.',
      parts.map(({ kind, name, status }) => [{ kind, name }, Number(status === 'FAILING')]),
    );

    const tallies = await this.tallies();
    const tallied = (name: string, key: string): Sample[] =>
      tallies.filter((row) => row.name === name).map(({ label, value }) => [{ [key]: label }, value]);
    add('sessions', 'Sessions.', tallied('sessions', 'status'));
    add('validations', 'Validations.', tallied('validations', 'status'));
    add('input_tokens_total', 'Tokens read.', tallied('input_tokens', 'agent'));
    add('output_tokens_total', 'Tokens written.', tallied('output_tokens', 'agent'));
    add('cost_usd_total', 'Reported cost.', tallied('cost_usd', 'agent'));
    return registry.metrics();
  }

  /** Triggers add a row for each change. Folding them keeps the next scrape short, however long the history is. */
  private tallies(): Promise<{ name: string; label: string; value: number }[]> {
    return this.database.transaction(async () => {
      await this.database.query("SELECT pg_advisory_xact_lock(hashtext('tallies'))");
      return this.database.query(
        `WITH folded AS (DELETE FROM tallies RETURNING *)
         INSERT INTO tallies SELECT name, label, sum(value) FROM folded GROUP BY name, label
         RETURNING name, label, value::float8`,
      );
    });
  }
}

function secondsSince(time: Date | null): number {
  return time ? Math.max(0, Date.now() - time.getTime()) / 1000 : 0;
}
