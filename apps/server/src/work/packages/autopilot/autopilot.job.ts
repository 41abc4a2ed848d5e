import { CountersignError, isAtWork } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { TurnsService } from '../../../agents/conversations/turns.service';
import { SESSION_ENDED, SessionsService } from '../../../base/sessions/sessions.service';
import type { WorkScope } from '../../../base/sessions/work-scope';
import { actAs, type Actor } from '../../../platform/auth/actor';
import { Jobs } from '../../../platform/jobs/jobs';
import { Journal } from '../../../platform/journal/journal';
import { JournalReader } from '../../../platform/journal/journal-reader';
import { Advancer, type Course, type Look, type Move, type Reading } from '../../advancer';
import { ChunksService } from '../chunks.service';
import { DEBT_EVENTS } from '../debt/debt.service';
import type { WorkPackageEntity } from '../work-package.entity';
import { AUTOPILOT_QUEUE, isLive, packageAggregate, WorkPackagesService } from '../work-packages.service';
import { ChunkRunner } from './chunk-runner';
import { PackageRunner } from './package-runner';
import { PackageSessions } from './package-sessions';

const ORCHESTRATOR: Actor = { kind: 'system', name: 'Orchestrator' };
const SESSION_NEWS = [
  ...SESSION_ENDED,
  'session.open',
  'session.driver_changed',
  'session.message_changed',
  'turn.finished',
  'validation.finished',
  'lines.tried',
  'review.recorded',
  'checkpoint.created',
] as const;

/** The Orchestrator: it reads a package, makes one move that core chose, and reads again until nothing moves. */
@Injectable()
export class AutopilotJob implements Course<WorkPackageEntity>, OnModuleInit {
  readonly name = 'package';

  constructor(
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly turns: TurnsService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly packageSessions: PackageSessions,
    private readonly chunkRunner: ChunkRunner,
    private readonly packageRunner: PackageRunner,
    private readonly advancer: Advancer,
    private readonly heads: JournalReader,
  ) {}

  onModuleInit(): void {
    this.advancer.drive(this, { queue: AUTOPILOT_QUEUE, key: 'workPackageId', workers: 4 });
    this.jobs.onStart(() => this.wakeAll({}));
    this.journal.subscribe(SESSION_NEWS, async ({ kind, id }) => {
      const workPackageId = kind === 'session' ? (await this.sessions.get(id)).workPackageId : null;
      if (workPackageId !== null) await this.packages.wake(workPackageId);
    });
    this.journal.subscribe(DEBT_EVENTS, (_, { data }) => this.wakeAll({ projectId: data.projectId }));
    this.journal.subscribe(['session.reverted', 'session.restored'], async ({ id }) =>
      this.wakeAll({ projectId: (await this.sessions.get(id)).projectId }),
    );
    this.turns.addBudget((scope) => this.mayGoOn(scope));
  }

  /** Every change extends the package's journal, which shows a lost race. */
  async look(id: string): Promise<Look<WorkPackageEntity> | null> {
    const sequence = async (): Promise<number> => (await this.heads.head(packageAggregate(id))).sequence;
    const before = await sequence();
    const seen = await this.packages.get(id);
    return isLive(seen) ? { seen, isUnchanged: async () => (await sequence()) === before } : null;
  }

  withLock({ id }: WorkPackageEntity, move: Move<WorkPackageEntity>): Promise<unknown> {
    return this.packages.withLock(id, (workPackage) => actAs(ORCHESTRATOR, () => move(workPackage)));
  }

  /** A fault in one chunk holds only that chunk. */
  async step(reading: Reading<WorkPackageEntity>): Promise<boolean> {
    const workPackage = reading.seen;
    const chunks = await this.chunks.list(workPackage.id);
    for (const chunk of workPackage.paused ? [] : chunks.filter(isAtWork)) {
      const moved = await this.chunkRunner.step(reading, chunk).catch(async (error: unknown) => {
        if (!(error instanceof CountersignError)) throw error;
        await this.chunkRunner.holdForFault(reading, chunk.definition.key, error.message);
        return true;
      });
      if (moved) return true;
    }
    return this.packageRunner.step(reading, chunks);
  }

  async stop(reading: Reading<WorkPackageEntity>, problem: string): Promise<void> {
    if (reading.seen.fault === null) await this.packageRunner.stopForFault(reading, problem);
  }

  tidy(id: string): Promise<void> {
    return this.packageSessions.releaseUnused(id);
  }

  private async wakeAll(where: { projectId?: string }): Promise<void> {
    for (const { id } of await this.packages.live(where)) await this.packages.wake(id);
  }

  private async mayGoOn({ workPackageId }: WorkScope): Promise<'continue' | 'pause'> {
    const workPackage = workPackageId === null ? null : await this.packages.get(workPackageId);
    if (!workPackage || !isLive(workPackage)) return 'continue';
    if (!workPackage.paused && (await this.packages.exhausted(workPackage)) === null) return 'continue';
    await this.packages.wake(workPackage.id);
    return 'pause';
  }
}
