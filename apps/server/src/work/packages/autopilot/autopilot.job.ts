import { CountersignError, isAtWork } from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { TurnsService } from '../../../agents/conversations/turns.service';
import { SESSION_ENDED, SessionsService } from '../../../base/sessions/sessions.service';
import type { WorkScope } from '../../../base/sessions/work-scope';
import { Jobs } from '../../../platform/jobs/jobs';
import { Journal } from '../../../platform/journal/journal';
import { Leases } from '../../../platform/team/leases';
import { ChunksService } from '../chunks.service';
import { DEBT_EVENTS } from '../debt/debt.service';
import { AUTOPILOT_QUEUE, isLive, WorkPackagesService } from '../work-packages.service';
import { ChunkRunner } from './chunk-runner';
import { PackageRunner } from './package-runner';
import { PackageSessions } from './package-sessions';
import { Readings, Superseded, type Reading } from './readings';

const CONCURRENT_PACKAGES = 4;
const SESSION_NEWS = [
  ...SESSION_ENDED,
  'session.open',
  'session.driver_changed',
  'session.message_changed',
  'turn.finished',
  'validation.finished',
  'review.recorded',
  'checkpoint.created',
] as const;

/** The Orchestrator: it reads a package, makes one move that core chose, and reads again until nothing moves. */
@Injectable()
export class AutopilotJob implements OnModuleInit {
  constructor(
    private readonly jobs: Jobs,
    private readonly journal: Journal,
    private readonly sessions: SessionsService,
    private readonly turns: TurnsService,
    private readonly packages: WorkPackagesService,
    private readonly chunks: ChunksService,
    private readonly readings: Readings,
    private readonly packageSessions: PackageSessions,
    private readonly chunkRunner: ChunkRunner,
    private readonly packageRunner: PackageRunner,
    private readonly leases: Leases,
  ) {}

  onModuleInit(): void {
    this.jobs.handle(AUTOPILOT_QUEUE, CONCURRENT_PACKAGES, ({ workPackageId }, signal) =>
      this.leases.run(`package ${workPackageId}`, () => this.advance(workPackageId, signal), signal),
    );
    this.jobs.onStart(() => this.wakeAll({}));
    this.journal.subscribe(SESSION_NEWS, async ({ kind, id }) => {
      const workPackageId = kind === 'session' ? (await this.sessions.get(id)).workPackageId : null;
      if (workPackageId !== null) await this.packages.wake(workPackageId);
    });
    this.journal.subscribe(DEBT_EVENTS, (_, { data }) => this.wakeAll({ projectId: data.projectId }));
    this.turns.addBudget((scope) => this.mayGoOn(scope));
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

  private async advance(workPackageId: string, signal: AbortSignal): Promise<void> {
    for (let moved = true; moved;) {
      signal.throwIfAborted();
      moved = await this.step(await this.readings.read(workPackageId)).catch((error: unknown) => {
        if (error instanceof Superseded) return true;
        throw error;
      });
    }
    await this.packageSessions.releaseUnused(workPackageId);
  }

  /** Says whether anything moved. A fault that a person can mend becomes a question; any other fails the job. */
  private async step(reading: Reading): Promise<boolean> {
    const { workPackage } = reading;
    if (!isLive(workPackage)) return false;
    const chunks = await this.chunks.list(workPackage.id);
    for (const chunk of workPackage.paused ? [] : chunks.filter(isAtWork)) {
      const moved = await this.chunkRunner.step(reading, chunk).catch(async (error: unknown) => {
        if (!(error instanceof CountersignError)) throw error;
        await this.chunkRunner.holdForFault(reading, chunk.definition.key, error.message);
        return true;
      });
      if (moved) return true;
    }
    return this.packageRunner.step(reading, chunks).catch(async (error: unknown) => {
      if (!(error instanceof CountersignError)) throw error;
      if (workPackage.fault === null) await this.packageRunner.stopForFault(reading, error.message);
      return false;
    });
  }
}
